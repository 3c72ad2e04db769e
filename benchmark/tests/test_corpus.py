"""The manifests and the handling of their files. Nothing here needs the corpus's sources."""

import json
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from benchmark import expected, manifest, sources, verdicts
from benchmark.cli import choose
from benchmark.command import UsageError
from benchmark.layout import MISSES, VERDICTS
from benchmark.manifest import SETS, Edit
from benchmark.runner import make_fixed_copy

CORPUS = [project for set_name in SETS for project in manifest.load(set_name)]


class Manifests(unittest.TestCase):
    def test_the_scored_bugs_are_those_that_the_readme_counts(self) -> None:
        scored = Counter((p.set_name, bug.evidence) for p in CORPUS for bug in p.bugs if bug.scored)
        self.assertEqual(scored["artifact", "code"] + scored["artifact", "declared"], 25)
        self.assertEqual((scored["paper", "code"], scored["paper", "declared"]), (21, 11))
        self.assertEqual((scored["contests", "code"], scored["contests", "declared"]), (23, 39))

    def test_verdicts_and_misses_name_real_projects_and_bugs(self) -> None:
        judged = {verdict.project for verdict in verdicts.read(VERDICTS)}
        self.assertEqual(judged - {project.id for project in CORPUS}, set())
        missed = set(json.loads(MISSES.read_text(encoding="utf-8")))
        self.assertEqual(missed - {bug.id for project in CORPUS for bug in project.bugs}, set())

    def test_projects_are_chosen_by_number_name_and_set(self) -> None:
        self.assertEqual([p.id for p in choose(CORPUS, ["52"])], ["vader-p2", "vader-52", "52"])
        self.assertEqual([p.id for p in choose(CORPUS, ["paper", "52", "malt"])], ["vader-p2", "malt"])
        self.assertEqual(len(choose(CORPUS, ["web3bugs"])), 102)
        with self.assertRaisesRegex(UsageError, "did you mean `tracer`"):
            choose(CORPUS, ["tracr"])


class Files(unittest.TestCase):
    def test_a_fix_changes_the_copy_and_spares_the_original(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            original, copy = Path(scratch) / "original", Path(scratch) / "copy"
            original.mkdir()
            (original / "A.sol").write_text("p * a + b")
            make_fixed_copy(original, copy, (Edit("A.sol", 4, 4, "("), Edit("A.sol", 8, 9, "c)")))
            self.assertEqual((copy / "A.sol").read_text(), "p * (a + c)")
            self.assertEqual((original / "A.sol").read_text(), "p * a + b")

    def test_only_what_sctype_reads_is_exported(self) -> None:
        wanted = ["src/A.sol", "A_ftypes.txt", "app/hardhat.config.ts", "node_modules/a/A.sol"]
        unwanted = ["a.py", "../A.sol", "node_modules/a/package.json", "node_modules/a/node_modules/b/B.sol"]
        self.assertEqual(list(filter(sources.is_wanted, wanted + unwanted)), wanted)

    def test_a_partial_run_replaces_only_its_own_lines(self) -> None:
        recorded = expected.parse(
            "paper malt: errors 1\nclean solady: errors 1\nclean solady: error A.sol:3\n"
        )
        text = expected.render(recorded | {("clean", "solady"): ["errors 0"]}, CORPUS)
        self.assertEqual(text, expected.HEADER + "\npaper malt: errors 1\n\nclean solady: errors 0\n")
