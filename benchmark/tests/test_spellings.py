"""The catalogue of spellings, and how its outcomes are judged."""

import unittest

from benchmark import generated
from benchmark.report import Finding, Run
from benchmark.spellings import macros, program
from benchmark.spellings.score import Outcome

PAIRS = list(program.sample(generated.SPELLINGS))


class CatalogueTest(unittest.TestCase):
    def test_a_larger_sample_starts_with_the_smaller_one(self) -> None:
        self.assertEqual(list(program.sample(5)), PAIRS[:5])
        self.assertNotEqual(list(program.sample(5, seed=1)), PAIRS[:5])

    def test_the_compiled_sample_reaches_every_value_of_every_axis(self) -> None:
        reached = {choice for pair in PAIRS for choice in pair.choices.items()}
        self.assertEqual(reached, {(axis, it) for axis, values in program.VALUES.items() for it in values})

    def test_a_bug_differs_from_its_twin_and_has_sites(self) -> None:
        for pair in PAIRS:
            with self.subTest(pair.name):
                self.assertNotEqual(pair.bug.sources, pair.twin.sources)
                self.assertTrue(pair.sites)
                for contract, function in (site.split(".") for site in pair.sites):
                    self.assertIn(f"function {function}(", pair.bug.sources[f"src/{contract}.sol"])

    def test_an_axis_can_be_held(self) -> None:
        pairs = program.sample(6, fixed={"kind": "wrong-key", "storage": "diamond"})
        self.assertEqual({(it.kind, it.choices["storage"]) for it in pairs}, {("wrong-key", "diamond")})

    def test_an_operand_keeps_its_precedence(self) -> None:
        self.assertEqual(macros.substitute("^1 / ^2", ["f(a, b)", "c + d"]), "f(a, b) / (c + d)")
        self.assertEqual(macros.substitute("^1.mul(#2)", ["1e18", "c + d"]), "uint256(1e18).mul(c + d)")


def run(*findings: tuple[str, str]) -> Run:
    parts = ((*site.split("."), level) for site, level in findings)
    return Run(tuple(Finding(f"src/{it}.sol", 1, 1, "", "", name, "", level) for it, name, level in parts))


class OutcomeTest(unittest.TestCase):
    pair = PAIRS[0]
    site = min(pair.sites)

    def test_a_warning_at_a_site_is_found_but_not_as_an_error(self) -> None:
        outcome = Outcome(self.pair, run((self.site, "warning")), run())
        self.assertEqual((outcome.is_found, outcome.is_found_as_error, outcome.fails), (True, False, False))

    def test_a_finding_that_the_twin_shares_does_not_count(self) -> None:
        self.assertFalse(
            Outcome(self.pair, run((self.site, "warning")), run((self.site, "warning"))).is_found
        )

    def test_a_finding_elsewhere_is_a_miss(self) -> None:
        outcome = Outcome(self.pair, run(("Bank.other", "error")), run())
        self.assertEqual((outcome.is_misplaced, outcome.fails), (True, True))

    def test_an_error_in_the_twin_fails_a_bug_that_was_found(self) -> None:
        outcome = Outcome(self.pair, run((self.site, "error")), run(("Bank.other", "error")))
        self.assertEqual((outcome.is_found_as_error, outcome.fails), (True, True))
