"""Times the language server or the HTML report on a project. SCTYPE names the binary."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from clients.browser import chromium, write_report
from clients.editor import Editor

RUNS = 21
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def edits(project: Path, file: Path) -> list[float]:
    """Milliseconds from each edit in Neovim until it has the diagnostics for that text."""
    editor, times = Editor(project), []
    editor.open(project / file)
    for _ in range(RUNS):
        start = time.perf_counter()
        editor.nvim.current.buffer.append("", 0)
        editor.settle()
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(0.2)
    editor.quit()
    return times


def openings(project: Path) -> list[float]:
    """Milliseconds from asking Chromium for the page until all of it is loaded and a frame is drawn."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        address, times = write_report(project, Path(folder, "report.html")), []
        for _ in range(RUNS):
            with browser.new_page() as page:
                page.goto(address)
                times.append(page.evaluate(PAINTED))
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--edit", type=Path, help="time edits to this file, relative to the project")
    arguments = parser.parse_args()
    project = arguments.project.resolve()
    times = edits(project, arguments.edit) if arguments.edit else openings(project)
    print(f"median {statistics.median(times):.0f} ms, from {min(times):.0f} to {max(times):.0f}")


if __name__ == "__main__":
    main()
