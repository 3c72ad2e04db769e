"""Where the benchmark's files live."""

from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
MANIFESTS = REPOSITORY / "benchmark" / "corpus"
VERDICTS = REPOSITORY / "benchmark" / "verdicts.json"
TYPE_LABELS = MANIFESTS / "labels" / "types.json"
EXPECTED = REPOSITORY / "expected_results.txt"
# Each holds a folder of declarations for some projects, named by their ids.
TYPE_FILES = (REPOSITORY / "typefiles", MANIFESTS / "declared")
CACHE = REPOSITORY / ".cache"
CORPUS = CACHE / "corpus"
PRIORS = REPOSITORY / "benchmark" / "priors.toml"
MODELS = REPOSITORY / "analyzer" / "declare" / "models"
COSTS = REPOSITORY / "analyzer" / "check" / "src" / "triage" / "costs.toml"
