"""Which projects the words of a command line ask for."""

import difflib
from collections.abc import Sequence

from benchmark import manifest, sets
from benchmark.command import UsageError
from benchmark.manifest import Project


def sets_to_read(words: Sequence[str]) -> list[str]:
    """The tuned sets, whose labels any run may need, and the fresh ones that are named."""
    return [name for name in sets.ALL if name in sets.TUNED or name in words]


def load(words: Sequence[str] = ()) -> list[Project]:
    return [project for name in sets_to_read(words) for project in manifest.load(name)]


def choose(corpus: Sequence[Project], words: Sequence[str]) -> list[Project]:
    """The projects that the words name, within the sets that they name."""
    set_names = [word for word in words if word in sets.ALL] or sets.TUNED
    names = {word for word in words if word not in sets.ALL}
    projects = [project for project in corpus if project.set_name in set_names]
    known = {name for project in projects for name in (project.id, project.number) if name}
    if unknown := sorted(names - known):
        nearest = difflib.get_close_matches(unknown[0], [*known, *sets.ALL], n=1)
        hint = f"; did you mean `{nearest[0]}`?" if nearest else ""
        raise UsageError(f"no project `{unknown[0]}` in {', '.join(set_names)}{hint}")
    return [project for project in projects if not names or names & {project.id, project.number}]
