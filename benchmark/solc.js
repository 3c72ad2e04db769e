// Answers `--standard-json` with the solc package of npm, which NODE_PATH must lead to. It keeps its
// answers in $SOLC_CACHE, so that timings of other tools can leave the compiler out.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const input = fs.readFileSync(0, "utf8");
const file = path.join(process.env.SOLC_CACHE, createHash("sha256").update(input).digest("hex"));
if (!fs.existsSync(file)) {
  fs.writeFileSync(file, require("solc").compile(input));
}
process.stdout.write(fs.readFileSync(file));
