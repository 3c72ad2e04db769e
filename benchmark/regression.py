"""Logistic regression that leans towards given weights where the data say little."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

STEPS = 12
FOLDS = 5


@dataclass(frozen=True)
class Sample:
    signs: Mapping[str, float]
    is_bug: bool
    weight: float
    protocol: str


def fit(samples: Sequence[Sample], priors: Mapping[str, float], spread: float) -> dict[str, float]:
    """The likeliest weights, if each is drawn from a normal distribution around its prior."""
    keys = list(priors)
    signs = np.array([[sample.signs.get(key, 0.0) for key in keys] for sample in samples])
    bugs = np.array([float(sample.is_bug) for sample in samples])
    counts = np.array([sample.weight for sample in samples])
    start = np.array([priors[key] for key in keys])
    weights = start.copy()
    for _ in range(STEPS):
        chance = 1 / (1 + np.exp(-signs @ weights))
        slope = signs.T @ (counts * (chance - bugs)) + (weights - start) / spread**2
        curvature = (signs.T * (counts * chance * (1 - chance))) @ signs + np.eye(len(keys)) / spread**2
        # A full step of Newton's method overshoots while the weights are far off.
        weights -= np.clip(np.linalg.solve(curvature, slope), -1, 1)
    return {key: round(float(weight), 2) for key, weight in zip(keys, weights, strict=True)}


def margin(sample: Sample, weights: Mapping[str, float]) -> float:
    return sum(weights.get(key, 0.0) * amount for key, amount in sample.signs.items())


def held_out_margins(samples: Sequence[Sample], priors: Mapping[str, float], spread: float) -> list[float]:
    """Each sample's margin under weights that were fitted without its protocol."""
    protocols = sorted({sample.protocol for sample in samples})
    fold = {protocol: index % FOLDS for index, protocol in enumerate(protocols)}
    fitted = [fit([s for s in samples if fold[s.protocol] != own], priors, spread) for own in range(FOLDS)]
    return [margin(sample, fitted[fold[sample.protocol]]) for sample in samples]
