"""Headless browsers, on a report that sctype has just written."""

import shutil
import socket
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from marionette_driver.marionette import Marionette
from playwright.sync_api import Browser, sync_playwright

from clients.project import SCTYPE, program


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=["--disable-gpu"])


@contextmanager
def firefox() -> Iterator[Marionette]:
    """Through Mozilla's own driver, because Playwright needs a patched build."""
    # Debian's `firefox` is a script, and the driver wants the program itself.
    binary = Path(shutil.which("firefox-esr") or program("firefox")).resolve()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # The driver leaves a socket open each time that it finds Firefox not yet listening.
        warnings.filterwarnings("ignore", "unclosed <socket", ResourceWarning)
        log = str(Path(folder, "gecko.log"))
        browser = Marionette(
            bin=str(binary), app="fxdesktop", port=port, headless=True, workspace=folder, gecko_log=log
        )
        try:
            browser.start_session()
            yield browser
        finally:
            browser.cleanup()


def write_report(project: Path, page: Path, options: Sequence[str] = ()) -> str:
    """Gives the page's address."""
    command = [str(SCTYPE), "--format", "html", *options]
    finished = subprocess.run(command, cwd=project, capture_output=True, check=False)
    if not finished.stdout:
        raise RuntimeError(finished.stderr.decode())
    page.write_bytes(finished.stdout)
    return page.as_uri()
