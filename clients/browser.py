"""Headless Chromium, on a report that sctype has just written."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from clients.project import SCTYPE, program


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


def write_report(project: Path, page: Path) -> str:
    """Gives the page's address."""
    finished = subprocess.run([SCTYPE, "--format", "html"], cwd=project, capture_output=True, check=False)
    if not finished.stdout:
        raise RuntimeError(finished.stderr.decode())
    page.write_bytes(finished.stdout)
    return page.as_uri()
