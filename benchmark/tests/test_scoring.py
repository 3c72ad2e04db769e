"""The scoring rule and the judging of findings, on made-up runs."""

import unittest
from dataclasses import replace

from benchmark import figures, scoring
from benchmark.manifest import Bug, Command, NpmPackage, Project, Site
from benchmark.measure import Judged, Result, Score
from benchmark.runner import Finding, Run
from benchmark.verdicts import Verdict, Verdicts

BUG = Bug("1-H-01", "scale", "code", (Site("Vault.sol", "nav", range(40, 42)),))
FINDING = Finding("Vault.sol", 41, 25, "scale-mismatch", "scale", "nav", "a message")
PROJECT = Project("paper", "vault", NpmPackage("vault", "vault@1.0.0"), (Command("."),), (BUG,))
VERDICT = Verdict("vault", "Vault.sol", 41, "scale-mismatch", "false", "a reason")


class ScoringRule(unittest.TestCase):
    def test_a_finding_that_the_fix_removes_counts(self) -> None:
        self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), Run()), [FINDING])

    def test_a_finding_that_survives_the_fix_does_not_count(self) -> None:
        moved = replace(FINDING, column=30, message="another message")
        self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), Run((moved,))), [])

    def test_a_fixed_copy_that_was_not_analysed_proves_nothing(self) -> None:
        for fixed in (Run(failure="exit code 101"), Run(skipped=("Vault.sol:41: expected `;`",))):
            self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), fixed), [])

    def test_only_type_errors_in_the_function_of_a_site_are_candidates(self) -> None:
        further_down = replace(FINDING, line=60)
        others = [
            replace(FINDING, function="deposit"),
            replace(FINDING, file="Pool.sol"),
            replace(FINDING, category="declaration"),
        ]
        self.assertEqual(scoring.in_site_functions(BUG, [further_down, *others]), [further_down])

    def test_without_a_fix_the_class_and_the_lines_must_match(self) -> None:
        others = [replace(FINDING, line=42), replace(FINDING, category="unit")]
        self.assertEqual(scoring.on_site_lines(BUG, [FINDING, *others]), [FINDING])


class Judging(unittest.TestCase):
    def test_unjudged_findings_lower_the_precision(self) -> None:
        errors = (
            Judged(FINDING, (BUG.id,), None),
            Judged(replace(FINDING, line=50), (), VERDICT),
            Judged(replace(FINDING, line=60), (), None),
            Judged(replace(FINDING, category="declaration"), (), None),
        )
        row = figures.ours(Result(PROJECT, Score((), errors)))
        counts = [str(row[column]) for column in ("code", "declared", "errors", "real", "false", "unjudged")]
        self.assertEqual(counts, ["1/1", "0/0", "3", "1", "1", "1"])
        self.assertEqual(figures.shares(row), ["precision: 33.3% (1/3)"])

    def test_a_miss_is_listed_with_its_reason(self) -> None:
        details = figures.details(Result(PROJECT, Score((), ())), {BUG.id: "The oracle is opaque."})
        self.assertEqual(details, ["missed 1-H-01 (code): The oracle is opaque."])

    def test_a_verdict_holds_wherever_the_same_code_is_run(self) -> None:
        same_code = replace(PROJECT, set_name="web3bugs", id="1")
        other_code = replace(PROJECT, id="pool", origin=NpmPackage("pool", "pool@1.0.0"))
        verdicts = Verdicts([VERDICT], [PROJECT, same_code, other_code])
        self.assertEqual(verdicts.on(same_code, FINDING), VERDICT)
        self.assertIsNone(verdicts.on(other_code, FINDING))

    def test_a_verdict_is_stale_only_once_its_project_has_run(self) -> None:
        verdicts = Verdicts([VERDICT], [PROJECT])
        self.assertEqual(verdicts.stale(ran=[], used=[]), [])
        self.assertEqual(verdicts.stale(ran=[PROJECT], used=[VERDICT]), [])
        self.assertEqual(verdicts.stale(ran=[PROJECT], used=[]), [VERDICT])
