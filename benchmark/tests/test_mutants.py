"""Where a mutant is planted, and when it counts as reported."""

import unittest

from benchmark import manifest, mutants
from benchmark.manifest import Edit
from benchmark.report import Finding, Run

MUTANT = mutants.Mutant(manifest.load("clean")[0], "drop-scale", 12, range(10, 15), Edit("A.sol", 0, 4, "1"))


def run(*findings: tuple[int, str]) -> Run:
    return Run(tuple(Finding("A.sol", line, 1, "rule", "scale", "f", "", level) for line, level in findings))


def reported(mutated: Run, unmutated: Run) -> list[int]:
    return [finding.line for finding in mutants.Outcome(MUTANT, mutated, unmutated).reports]


class MutantTest(unittest.TestCase):
    def test_only_a_new_finding_in_the_mutated_function_counts(self) -> None:
        mutated = run((10, "warning"), (14, "warning"), (15, "error"))
        self.assertEqual(reported(mutated, run((10, "warning"))), [14])

    def test_a_finding_that_rises_to_an_error_is_new_and_one_that_falls_is_not(self) -> None:
        self.assertEqual(reported(run((12, "error")), run((12, "warning"))), [12])
        self.assertEqual(reported(run((12, "warning")), run((12, "error"))), [])

    def test_an_offset_skips_the_byte_order_mark_and_carriage_returns(self) -> None:
        content = b"\xef\xbb\xbfa\r\n\r\nbc\r\n"
        start, end = (mutants.file_offset(content, offset) for offset in (3, 5))
        self.assertEqual(content[start:end], b"bc")
