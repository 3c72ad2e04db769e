"""Scores sctype on real projects. `scripts/benchmark --help` is the way in."""
