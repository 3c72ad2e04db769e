"""Where the benchmark's files live."""

from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
MANIFESTS = REPOSITORY / "benchmark" / "corpus"
VERDICTS = REPOSITORY / "benchmark" / "verdicts.json"
MISSES = REPOSITORY / "benchmark" / "misses.json"
EXPECTED = REPOSITORY / "expected_results.txt"
TYPE_FILES = REPOSITORY / "typefiles"
CACHE = REPOSITORY / ".cache"
CORPUS = CACHE / "corpus"
