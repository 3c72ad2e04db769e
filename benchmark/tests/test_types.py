"""The rule for when an inferred type is right."""

import unittest

from benchmark import type_accuracy, type_labels
from benchmark.type_labels import Label, judge


def label(dimension: str, digits: int | None = None, pure: bool | None = None) -> Label:
    return Label("vault", "Vault.sol", 9, "x", dimension, digits, pure)


class Rule(unittest.TestCase):
    def expect(self, of: Label, **types_by_outcome: list[str]) -> None:
        expected = {shown: outcome for outcome, types in types_by_outcome.items() for shown in types}
        self.assertEqual({shown: judge(of, shown) for shown in expected}, expected)

    def test_an_amount_is_one_power_of_any_tokens(self) -> None:
        self.expect(
            label("amount"),
            right=[
                "{asset}",
                "D?{this}",
                "D{decimals(feed)}{pools[a/b].token} fee",
                "{native*vault.asset/asset}",
                "{sqrt(a*b)}",
                "{a**2/b}",
                "D8{quote(feed)*asset}",
                "{cash} or {bond}",
            ],
            wrong=["{a*b}", "D18{1}", "{a/seconds}", "{a/(b*c)}", "{a**(1/2)}", "{cash} or {seconds}"],
            unknown=["unknown", "D18{?}", "[wad]", "{cash} or unknown"],
        )

    def test_seconds_and_blocks_are_told_apart(self) -> None:
        self.expect(label("ratio/blocks"), right=["D18{1/blocks}"], wrong=["D18{1/seconds}", "{blocks}"])
        self.expect(label("amount*seconds"), right=["{seconds*a}"], wrong=["{a/seconds}"])

    def test_digits_must_agree_where_the_label_has_them(self) -> None:
        self.expect(
            label("ratio", 4, pure=True),
            right=["D4{1}", "BPS{%}", "10000*{1}", "1e4*{1}", "10**4*{1}"],
            wrong=["D18{1}", "{1}", "Q96{1}", "[wad]", "D18{?}", "D4{asset}"],
            unknown=["D?{1}", "D4{?}", "D{decimals(asset)}{1}"],
        )

    def test_a_pure_number_is_unknown_where_the_ratio_converts(self) -> None:
        self.expect(
            label("ratio", pure=False),
            right=["1e18*{cash/bond}", "D8{quote(feed)}", "{asset/whole(this)}"],
            wrong=["{asset}"],
            unknown=["D18{1}", "{a/a}"],
        )

    def test_a_variable_is_found_by_its_line_and_name(self) -> None:
        others = [{"line": 8, "name": "x", "type": "{seconds}"}, {"line": 9, "name": "y", "type": "{1}"}]
        own = {"line": 9, "name": "x", "type": "{asset}", "basis": "standard"}
        found, absent = (type_accuracy.answer(label("amount"), it) for it in ([*others, own], others))
        self.assertEqual((found.outcome, found.basis), ("right", "standard"))
        self.assertEqual((absent.outcome, absent.reason), ("unknown", "not shown"))

    def test_labels_that_are_no_unit_are_not_scored(self) -> None:
        self.assertEqual(len(type_labels.scored()), 410)
