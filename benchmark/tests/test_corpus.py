"""The manifests and the handling of their files. Nothing here needs the corpus's sources."""

import tempfile
import unittest
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

from benchmark import copies, expected, manifest, selection, sets, sources, verdicts
from benchmark.command import UsageError
from benchmark.layout import VERDICTS
from benchmark.manifest import Edit, GitFolder, Project
from benchmark.selection import choose

CORPUS = selection.load()


class Manifests(unittest.TestCase):
    def test_the_scored_bugs_are_those_that_the_readme_counts(self) -> None:
        scored = Counter((p.set_name, bug.evidence) for p in CORPUS for bug in p.bugs if bug.scored)
        self.assertEqual(scored["artifact", "code"] + scored["artifact", "declared"], 25)
        self.assertEqual((scored["paper", "code"], scored["paper", "declared"]), (21, 11))
        self.assertEqual((scored["contests", "code"], scored["contests", "declared"]), (23, 39))
        self.assertEqual((scored["audits", "code"], scored["audits", "declared"]), (34, 55))
        self.assertEqual((scored["fixes", "code"], scored["fixes", "declared"]), (25, 44))

    def test_two_commits_of_a_repository_have_two_folders(self) -> None:
        origins = {project.origin for project in CORPUS}
        self.assertEqual(len({origin.directory for origin in origins}), len(origins))

    def test_a_fresh_batch_is_read_and_run_only_when_named(self) -> None:
        fresh = replace(CORPUS[0], set_name="batch1-bugs")
        with mock.patch.object(sets, "TUNED", ("paper",)):
            self.assertEqual(selection.sets_to_read(["tracer"]), ["paper"])
            self.assertEqual(selection.sets_to_read(["batch1-bugs"]), ["paper", "batch1-bugs"])
            self.assertEqual(choose([fresh], []), [])
            self.assertEqual(choose([fresh], ["batch1-bugs"]), [fresh])

    def test_a_fresh_batch_shares_no_repository_with_a_tuned_set(self) -> None:
        tuned = _repositories(CORPUS)
        for name in sets.FRESH:
            with self.subTest(name):
                self.assertEqual(_repositories(manifest.load(name)) & tuned, set())

    def test_verdicts_name_real_projects(self) -> None:
        judged = {verdict.project for verdict in verdicts.read(VERDICTS)}
        self.assertEqual(judged - {project.id for project in CORPUS}, set())

    def test_projects_are_chosen_by_number_name_and_set(self) -> None:
        self.assertEqual([p.id for p in choose(CORPUS, ["52"])], ["vader-p2", "vader-52", "52"])
        self.assertEqual([p.id for p in choose(CORPUS, ["paper", "52", "malt"])], ["vader-p2", "malt"])
        self.assertEqual(len(choose(CORPUS, ["web3bugs"])), 102)
        with self.assertRaisesRegex(UsageError, "did you mean `tracer`"):
            choose(CORPUS, ["tracr"])


class Files(unittest.TestCase):
    def test_edits_change_the_copy_for_a_while_and_spare_the_original(self) -> None:
        edits = (Edit("A.sol", 4, 4, "("), Edit("A.sol", 8, 9, "c)"), Edit("new/B.sol", 0, 0, "b"))
        with tempfile.TemporaryDirectory() as scratch:
            original = Path(scratch) / "original"
            original.mkdir()
            (original / "A.sol").write_text("p * a + b")
            with copies.linked(original, Path(scratch)) as copy:
                with copy.edited(edits):
                    self.assertEqual(_texts(copy.directory), {"A.sol": "p * (a + c)", "B.sol": "b"})
                    self.assertEqual(_texts(original), {"A.sol": "p * a + b"})
                self.assertEqual(_texts(copy.directory), {"A.sol": "p * a + b"})

    def test_a_copy_lies_in_folders_of_the_same_names(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            original = Path(scratch, "contracts", "39")
            original.mkdir(parents=True)
            with copies.linked(original, Path(scratch)) as copy:
                self.assertEqual(copy.directory.parts[-2:], ("contracts", "39"))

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


def _repositories(projects: list[Project]) -> set[str]:
    """In lower case, since GitHub ignores the case of a name."""
    return {project.origin.repo.lower() for project in projects if isinstance(project.origin, GitFolder)}


def _texts(folder: Path) -> dict[str, str]:
    return {file.name: file.read_text() for file in folder.rglob("*.sol")}
