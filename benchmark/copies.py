"""Scratch copies of cached sources, to try edits on."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmark.manifest import Edit


@dataclass(frozen=True)
class Copy:
    """A tree of hard links to the files of `original`."""

    original: Path
    directory: Path

    @contextmanager
    def edited(self, edits: Sequence[Edit]) -> Iterator[None]:
        """Applies the edits, last first, for the length of the block. A file that is absent starts empty."""
        files = {edit.file for edit in edits}
        existing = {file for file in files if (self.original / file).exists()}
        contents = {file: (self.original / file).read_bytes() if file in existing else b"" for file in files}
        for edit in reversed(edits):
            content, text = contents[edit.file], edit.text.encode(errors="surrogateescape")
            contents[edit.file] = content[: edit.start] + text + content[edit.end :]
        for file, content in contents.items():
            path = self.directory / file
            path.parent.mkdir(parents=True, exist_ok=True)
            # Writing through the link would change the original too.
            path.unlink(missing_ok=True)
            path.write_bytes(content)
        try:
            yield
        finally:
            for file in files:
                (self.directory / file).unlink()
            for file in existing:
                (self.directory / file).hardlink_to(self.original / file)


@contextmanager
def linked(original: Path, parent: Path) -> Iterator[Copy]:
    """A temporary copy below `parent`, which the original must lie below too.

    It keeps the folders in between, because their names decide which files sctype leaves out.
    """
    with tempfile.TemporaryDirectory(prefix="copy-", dir=parent) as scratch:
        directory = Path(scratch) / original.relative_to(parent)
        shutil.copytree(original, directory, copy_function=os.link)
        yield Copy(original, directory)
