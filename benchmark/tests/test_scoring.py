"""The scoring rule and the judging of findings, on made-up runs."""

import unittest
from dataclasses import replace

from benchmark import breakdown, figures, listings, report, scoring, summary
from benchmark.manifest import Bug, Command, NpmPackage, Project, Site
from benchmark.measure import Judged, Result, Score
from benchmark.report import Finding, Run
from benchmark.verdicts import Verdict, Verdicts

BUG = Bug("1-H-01", "scale", "code", (Site("Vault.sol", "nav", range(40, 42)),))
FINDING = Finding("Vault.sol", 41, 25, "scale-mismatch", "scale", "nav", "a message")
WARNING = replace(FINDING, level="warning")
PROJECT = Project("paper", "vault", NpmPackage("vault", "vault@1.0.0"), (Command("."),), (BUG,))
VERDICT = Verdict("vault", "Vault.sol", 41, "scale-mismatch", "false", "a reason")


class ScoringRule(unittest.TestCase):
    def test_a_finding_that_the_fix_removes_counts(self) -> None:
        self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), Run()), [FINDING])

    def test_a_finding_that_survives_the_fix_does_not_count(self) -> None:
        moved = replace(FINDING, column=30, message="another message")
        self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), Run((moved,))), [])

    def test_an_error_that_the_fix_turns_into_a_warning_does_not_count(self) -> None:
        self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), Run((WARNING,))), [])

    def test_the_errors_and_the_ten_best_warnings_are_read_first(self) -> None:
        warnings = [replace(WARNING, line=line, rank=20 - line) for line in range(1, 13)]
        others = [replace(FINDING, rank=99), replace(WARNING, line=50, category="declaration")]
        first = scoring.read_first([*warnings, *others])
        self.assertEqual(sorted(finding.line for finding in first), [*range(3, 13), 41])

    def test_a_finding_without_a_rank_has_its_place_in_the_report(self) -> None:
        entry = {"file": "../A.sol", "line": 1, "column": 1, "function": "f", "message": ""}
        entry |= {"rule": "unit-mismatch", "class": "unit", "level": "warning"}
        totals = {"skipped": [], "lines": 9, "operations": 2, "checked": 1, "annotations": 0}
        findings = [entry | {"rank": 7, "evidence": "name"}, entry]
        run = report.read({"findings": findings, "assumptions": [], "summary": totals}, "app/src")
        self.assertEqual(
            [(it.file, it.rank, it.evidence) for it in run.findings],
            [("app/A.sol", 7, "name"), ("app/A.sol", 2, None)],
        )

    def test_a_fixed_copy_that_was_not_analysed_proves_nothing(self) -> None:
        for fixed in (Run(failure="exit code 101"), Run(skipped=("Vault.sol:41: expected `;`",))):
            self.assertEqual(scoring.gone_with_fix(BUG, Run((FINDING,)), fixed), [])

    def test_a_fixed_copy_of_which_less_was_checked_proves_nothing(self) -> None:
        original = Run((FINDING,), lines=90)
        self.assertEqual(scoring.gone_with_fix(BUG, original, Run(lines=90)), [FINDING])
        self.assertEqual(scoring.gone_with_fix(BUG, original, Run(lines=40)), [])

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
        result = Result(PROJECT, Score((), errors))
        row = figures.ours(result)
        counts = [str(row[column]) for column in ("code", "declared", "errors", "real", "false", "unjudged")]
        self.assertEqual(counts, ["1/1", "0/0", "3", "1", "1", "1"])
        self.assertEqual(summary.lines([result])[-1], "precision: 33.3% (1/3)")

    def test_a_miss_is_listed_with_its_evidence(self) -> None:
        details = figures.details(Result(PROJECT, Score((), ())))
        self.assertEqual(details, ["missed 1-H-01 (code)"])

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


class Summaries(unittest.TestCase):
    def setUp(self) -> None:
        named = replace(BUG, id="named", names=True, evidence="declared", summary="Adds a fee twice.")
        low = replace(BUG, id="low")
        findings = (
            Judged(FINDING, (BUG.id,), None),
            Judged(replace(FINDING, line=50, rule="unit-mismatch"), (), VERDICT),
            Judged(replace(WARNING, line=60), ("named",), None),
            Judged(replace(WARNING, line=70), ("low",), None, read_first=False),
        )
        self.result = Result(replace(PROJECT, bugs=(BUG, named, low)), Score((), findings))

    def test_recall_is_split_by_evidence_and_by_names(self) -> None:
        self.assertEqual(
            summary.one_line([self.result]),
            "paper: code 1/2 (first 1); all 1/3 (first 2); names 0/1 (first 1); no names 1/2 (first 1); "
            "with types 1/3; errors 2 (real 1, deliberate 0, false 1, unjudged 0); warnings 2",
        )

    def test_deployed_code_is_measured_by_its_size(self) -> None:
        project = replace(PROJECT, set_name="production", bugs=())
        failing = Result(project, Score((Run(lines=30_000),), self.result.plain.findings))
        passing = Result(project, Score((Run(lines=20_000, passed=True),), ()))
        self.assertEqual(
            summary.lines([failing, passing])[:2],
            [
                "in 100,000 lines: 4.0 errors, 2.0 false or unjudged, 4.0 warnings",
                "projects that pass: 50.0% (1/2)",
            ],
        )

    def test_each_rule_has_its_figures_and_shared_code_counts_once(self) -> None:
        again = replace(self.result, project=replace(PROJECT, set_name="web3bugs", bugs=()))
        rows = breakdown.rows([self.result, again], lambda finding: finding.rule)
        columns = ("errors", "precision", "warnings", "recall", "read first")
        self.assertEqual([rows["scale-mismatch"][it] for it in columns], ["1", "100.0%", "2", "1/3", "2/3"])
        self.assertEqual([rows["unit-mismatch"][it] for it in columns], ["1", "0.0%", "0", "0/3", "0/3"])

    def test_a_miss_says_how_near_the_run_came(self) -> None:
        named, low = (line.split("\t") for line in listings.misses([self.result]))
        site = f"{PROJECT.origin.directory.resolve()}/Vault.sol:40"
        self.assertEqual(
            named[2:], ["named", "scale", "declared", "names", "read-first", site, "Adds a fee twice."]
        )
        self.assertEqual(low[5:7], ["-", "low-warning"])
