import math
import unittest

from benchmark import regression
from benchmark.regression import Sample


def samples(sign: str, bugs: int, others: int, protocol: str = "a") -> list[Sample]:
    return [Sample({sign: 1.0}, is_bug, 1.0, protocol) for is_bug in [True] * bugs + [False] * others]


class Fit(unittest.TestCase):
    def test_many_samples_give_the_logarithm_of_their_odds(self) -> None:
        weights = regression.fit(samples("seen", 100, 900), {"seen": 2.0, "unseen": -1.5}, spread=10)
        self.assertAlmostEqual(weights["seen"], math.log(1 / 9), delta=0.02)
        self.assertEqual(weights["unseen"], -1.5)

    def test_a_protocol_has_no_say_in_its_own_margins(self) -> None:
        both = samples("own", 50, 0, "a") + samples("other", 0, 50, "b")
        margins = regression.held_out_margins(both, {"own": -1.0, "other": 1.0}, spread=1)
        self.assertEqual((margins[0], margins[-1]), (-1.0, 1.0))
