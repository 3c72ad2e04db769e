"""The binary under test, and projects to run it on."""

import os
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SCTYPE = Path(os.environ.get("SCTYPE", REPOSITORY / "target/debug/sctype")).resolve()
VAULT = (REPOSITORY / "examples/vault/src/Vault.sol").read_text()


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on the PATH; .ci/run installs it")
    return path


def line_of(text: str, code: str) -> int:
    """The first line that holds `code`, counted from 0."""
    return text[: text.index(code)].count("\n")
