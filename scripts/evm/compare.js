// Reads the lines of the `cases` example, runs each call on an EVM, and fails on any difference.
import { readFileSync } from "node:fs";
import { createEVM } from "@ethereumjs/evm";
import { bytesToBigInt, hexToBytes } from "@ethereumjs/util";
import solc from "solc";

/** @typedef {{deployedBytecode: {object: string}, methodIdentifiers: Record<string, string>}} Compiled */

/** @type {Map<string, Record<string, {evm: Compiled}>>} */
const compiled = new Map();

/** @param {string} path */
function readImport(path) {
  return { contents: readFileSync(new URL(`node_modules/${path}`, import.meta.url), "utf8") };
}

/**
 * @param {string} file
 * @returns {Record<string, {evm: Compiled}>}
 */
function compile(file) {
  const input = {
    language: "Solidity",
    sources: { [file]: { content: readFileSync(file, "utf8") } },
    settings: {
      evmVersion: "cancun",
      outputSelection: { [file]: { "*": ["evm.deployedBytecode.object", "evm.methodIdentifiers"] } },
    },
  };
  /** @type {{errors?: {severity: string, formattedMessage: string}[], contracts: any}} */
  const output = JSON.parse(solc.compile(JSON.stringify(input), { import: readImport }));
  const error = output.errors?.find(({ severity }) => severity === "error");
  if (error) throw new Error(error.formattedMessage);
  return output.contracts[file];
}

const evm = await createEVM();

/**
 * The first result, or "a revert".
 * @param {Compiled} contract
 * @param {string} signature
 * @param {string[]} values
 * @returns {Promise<string>}
 */
async function run(contract, signature, values) {
  const words = values.map((value) => BigInt(value).toString(16).padStart(64, "0"));
  const result = await evm.runCode({
    code: hexToBytes(`0x${contract.deployedBytecode.object}`),
    data: hexToBytes(`0x${contract.methodIdentifiers[signature]}${words.join("")}`),
    gasLimit: 10_000_000n,
  });
  return result.exceptionError ? "a revert" : bytesToBigInt(result.returnValue.slice(0, 32)).toString();
}

/** @type {Map<string, number>} */
const compared = new Map();
const problems = [];
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const [file, contract, signature, values, ours] = line.split("\t");
  const name = `${file}: ${contract}.${signature}`;
  const isNumber = /^\d/.test(ours);
  compared.set(name, (compared.get(name) ?? 0) + Number(isNumber));
  if (!isNumber) continue;
  const contracts = compiled.get(file) ?? compile(file);
  compiled.set(file, contracts);
  const theirs = await run(contracts[contract].evm, signature, values.split(",").filter(Boolean));
  if (theirs !== ours) problems.push(`${name} on ${values}: the evaluator gives ${ours}, the EVM ${theirs}`);
}
// An evaluator that never gave a number would agree with anything.
for (const [name, count] of compared) {
  if (count === 0) problems.push(`${name}: the evaluator gave no number at all`);
}
if (compared.size === 0) problems.push("there were no cases");

const total = [...compared.values()].reduce((sum, count) => sum + count, 0);
console.log([...problems, `${total} calls of ${compared.size} functions, ${problems.length} problems`].join("\n"));
process.exitCode = problems.length === 0 ? 0 : 1;
