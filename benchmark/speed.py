"""Times sctype beside other tools, on real projects, as input grows, and in every command and format."""

import argparse
import difflib
import itertools
import json
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmark import (
    command,
    foundry,
    generated,
    manifest,
    peers,
    progress,
    runner,
    selection,
    sets,
    sources,
    tables,
    timing,
)
from benchmark.manifest import Command, Project
from benchmark.timing import Process

EXAMPLES = """\
examples:
  scripts/speed                              every part
  scripts/speed forge web3bugs               two parts
  scripts/speed scaling --shape diamonds     one direction of growth
"""
PEER_PACKAGES = ("openzeppelin", "aave-v3")
OTHERS_FOR_FORGE = {
    "clean": ("morpho-blue", "prb-math", "solady", "solmate"),
    "production": ("metastreet", "ondo", "yearn-strategy"),
    "audits": ("swivel-v3",),
    "contests": ("overlay-49", "vader-52"),
}
SMALL_AND_LARGE = (("contests", "taurus"), ("contests", "olympus-price-v2"))
FORMATS = ("text", "short", "json", "sarif", "github", "html")
OTHER_COMMANDS = (
    "--json -",
    "--threads 1",
    "--write-baseline BASELINE",
    "--baseline BASELINE",
    "FILE",
    "show FILE",
    "ir FILE",
    "infer",
    "assumptions",
    "explain scale-mismatch",
    "completions bash",
)
SMALLER_LINES = {"mixed": 100_000} | dict.fromkeys(generated.AWKWARD_SHAPES, 10_000)
MIN_LINES_FOR_A_RATE = 5_000
MONOREPO_LINES = 1_000_000
MONOREPO_COMMANDS = ("--format text", "--format html", "assumptions")
GROWTH = 10
SEED = 1

MAX_SHARE_OF_FORGE = 0.5
MAX_WEB3BUGS_SECONDS = 3
MAX_TIMES_MEDIAN_RATE = 3
MAX_CHECKS_FOR_A_DRAFT = 2
MAX_GROWTH_IN_TIME = 12
MAX_PEAK_MIB = 1024
FORGE_COLUMNS = ("parse ms", "sctype ms", "forge lint ms", "share", f"at most {MAX_SHARE_OF_FORGE}")

GROWTH_COLUMNS = (
    "lines",
    "ms",
    f"ms at {GROWTH}x",
    "ratio",
    "peak MiB",
    f"at most {MAX_GROWTH_IN_TIME} and {MAX_PEAK_MIB} MiB",
)

Table = Iterator[list[str]]


@dataclass(frozen=True)
class Bench:
    sctype: Path
    testgen: Path
    scratch: Path
    options: argparse.Namespace

    def check(self, folder: Path, *arguments: str | Path) -> Process:
        return Process([self.sctype, *arguments], folder, codes=(0, 1))

    def check_all_readable(self, folder: Path, *arguments: str) -> Process:
        """For projects that may hold files which are not Solidity."""
        return replace(self.check(folder, *arguments), codes=(0, 1, 2))

    def time(self, *processes: Process, runs: int) -> list[timing.Cost]:
        return timing.side_by_side(processes, self.options.runs or runs)

    def projects(self, *words: str) -> list[Project]:
        projects = selection.choose(manifest.load(words[0]), words)
        command.bring_sources(projects, self.options.clones)
        return projects

    def lines(self, *folders: Path) -> list[int]:
        """Of the code that is checked in each."""
        jobs = [runner.Job(folder, Command(".")) for folder in folders]
        runs = runner.run_all(self.sctype, jobs, "counting lines")
        return [runs[job].lines for job in jobs]

    def largest_checked_file(self, folder: Path) -> Path:
        """Naming a file that is left out, such as a test, would start another job than the project's."""
        job = runner.Job(folder, Command("."))
        left_out = [folder / it for it in runner.run_all(self.sctype, [job], "listing files")[job].left_out]
        files = (it for it in folder.rglob("*.sol") if not any(map(it.is_relative_to, left_out)))
        return max(sorted(files), key=lambda file: file.stat().st_size)

    def copy(self, package: str, part: str) -> Path:
        """A project with the package in `src`, since the other tools write beside them."""
        folder = self.scratch / f"{part}-{package}"
        shutil.copytree(self.projects("clean", package)[0].root, folder / "src")
        return folder


def main() -> int:
    parser = command.parser("scripts/speed", __doc__, EXAMPLES)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", type=_part, help=", ".join(PARTS))
    add("--runs", metavar="N", type=int, help="runs of each process (default: 1 to 15, by part)")
    add("--shape", action="append", choices=SMALLER_LINES, help="scale only this shape; may be repeated")
    add("--lines", metavar="N", type=int, help="the smaller size when scaling (default: by shape)")
    return command.exit_code(lambda: _measure(parser.parse_args()))


def _part(name: str) -> str:
    if name not in PARTS:
        nearest = difflib.get_close_matches(name, PARTS, n=1, cutoff=0)[0]
        raise argparse.ArgumentTypeError(f"no part `{name}`; did you mean `{nearest}`?")
    return name


def _measure(options: argparse.Namespace) -> int:
    sctype, testgen = command.sctype(options.binary), command.build("sctype-testgen", "release")
    # Outside the repository, where the other tools find none of its settings.
    with tempfile.TemporaryDirectory(prefix="sctype-speed-") as scratch:
        bench = Bench(sctype, testgen, Path(scratch), options)
        for part in options.parts or PARTS:
            print(*tables.align(list(PARTS[part](bench))), "", sep="\n", flush=True)
    return 0


def _forge(bench: Bench) -> Table:
    yield ["forge", *FORGE_COLUMNS]
    for package in progress.over("forge", PEER_PACKAGES, str):
        folder = bench.copy(package, "forge")
        (folder / "foundry.toml").write_text('[profile.default]\nsrc = "src"\noffline = true\n')
        yield _forge_row(package, *_beside_forge(bench, folder))


def _forge_others(bench: Bench) -> Table:
    yield ["forge-others", *FORGE_COLUMNS]
    projects = [it for name, ids in OTHERS_FOR_FORGE.items() for it in bench.projects(name, *ids)]
    if not sources.is_cached(foundry.OPENZEPPELIN):
        sources.bring(foundry.OPENZEPPELIN, None)
    shares = []
    for project in progress.over("forge-others", projects, lambda it: it.id):
        folder = bench.scratch / f"forge-{project.id}"
        foundry.export(project, folder)
        parse, ours, theirs = _beside_forge(bench, folder)
        shares.append(ours / theirs)
        yield _forge_row(project.id, parse, ours, theirs)
    yield ["median", "", "", "", *_share(statistics.median(shares))]


def _beside_forge(bench: Bench, folder: Path) -> list[float]:
    """The seconds of parsing alone, of a check and of a warm `forge lint`."""
    processes = (
        Process([bench.testgen, "parse", "."], folder),
        bench.check(folder),
        Process([peers.forge(), "lint", "--use", peers.SOLC], folder, environment=peers.solc_environment()),
    )
    timing.side_by_side(processes, runs=1)
    return [cost.seconds for cost in bench.time(*processes, runs=15)]


def _forge_row(name: str, parse: float, ours: float, theirs: float) -> list[str]:
    return [name, *map(_ms, (parse, ours, theirs)), *_share(ours / theirs)]


def _share(share: float) -> list[str]:
    return [f"{share:.2f}", _met(share <= MAX_SHARE_OF_FORGE)]


def _slither(bench: Bench) -> Table:
    yield ["slither", "sctype ms", "slither ms", "times faster"]
    for package in progress.over("slither", PEER_PACKAGES, str):
        folder = bench.copy(package, "slither")
        arguments = peers.slither(folder / "src", folder / "input.json")
        slither = Process(arguments, folder / "src", environment=peers.solc_environment())
        # One cheap detector is enough to fill the compiler's cache.
        timing.once(Process([*arguments, "--detect", "pragma"], slither.cwd, (0,), slither.environment))
        ours, theirs = (cost.seconds for cost in bench.time(bench.check(folder), slither, runs=1))
        yield [package, _ms(ours), _ms(theirs), f"{theirs / ours:.0f}"]


def _web3bugs(bench: Bench) -> Table:
    yield ["web3bugs", "seconds", "slowest", "its ms", "peak MiB", f"at most {MAX_WEB3BUGS_SECONDS} s"]
    projects = bench.projects("web3bugs")
    costs = bench.time(*(bench.check_all_readable(it.root) for it in projects), runs=3)
    total, peak = sum(cost.seconds for cost in costs), max(cost.peak_mib for cost in costs)
    seconds, slowest = max((cost.seconds, it.id) for cost, it in zip(costs, projects, strict=True))
    met = _met(total <= MAX_WEB3BUGS_SECONDS)
    yield [f"{len(projects)} projects", f"{total:.2f}", slowest, _ms(seconds), f"{peak:.0f}", met]


def _per_line(bench: Bench) -> Table:
    """The slowest projects for their size."""
    yield ["per-line", "lines", "ms", "times the median", f"at most {MAX_TIMES_MEDIAN_RATE}"]
    projects = bench.projects("production")
    sizes = zip(projects, bench.lines(*(it.root for it in projects)), strict=True)
    large = [(project, lines) for project, lines in sizes if lines > MIN_LINES_FOR_A_RATE]
    costs = bench.time(*(bench.check_all_readable(project.root) for project, _ in large), runs=3)
    rates = [(cost.seconds / lines, it.id, lines) for cost, (it, lines) in zip(costs, large, strict=True)]
    median = statistics.median(rate for rate, _, _ in rates)
    for rate, name, lines in sorted(rates, reverse=True)[:5]:
        times = rate / median
        yield [name, str(lines), _ms(rate * lines), f"{times:.1f}", _met(times <= MAX_TIMES_MEDIAN_RATE)]


def _infer(bench: Bench) -> Table:
    """In checks of the same project, since a draft is tried by checking."""
    yield ["infer", "median checks", "worst", "its checks", "its ms", f"at most {MAX_CHECKS_FOR_A_DRAFT}"]
    projects = bench.projects("production")
    for line in progress.over("infer", ("infer", "infer --questions"), str):
        ratios = []
        for project in projects:
            processes = (bench.check_all_readable(project.root, *words) for words in ((), line.split()))
            check, draft = (cost.seconds for cost in bench.time(*processes, runs=1))
            ratios.append((draft / check, project.id, draft))
        median, (worst, name, seconds) = statistics.median(it[0] for it in ratios), max(ratios)
        yield [
            line,
            f"{median:.1f}",
            name,
            f"{worst:.1f}",
            _ms(seconds),
            _met(worst <= MAX_CHECKS_FOR_A_DRAFT),
        ]


def _monorepo(bench: Bench) -> Table:
    """Deployed projects side by side in one folder, and every tenth of them in another."""
    yield ["monorepo", *GROWTH_COLUMNS]
    roots = [project.root for name in sets.DEPLOYED for project in bench.projects(name)]
    totals = itertools.accumulate(bench.lines(*roots), initial=0)
    chosen = [root for root, before in zip(roots, totals, strict=False) if before < MONOREPO_LINES]
    folders = {bench.scratch / "tenth": chosen[::GROWTH], bench.scratch / "whole": chosen}
    for folder, members in folders.items():
        for index, root in enumerate(members):
            shutil.copytree(root, folder / f"project{index}")
    lines = bench.lines(*folders)
    for line in progress.over("monorepo", MONOREPO_COMMANDS, str):
        processes = (bench.check_all_readable(folder, *line.split()) for folder in folders)
        yield _growth_row(line, lines, bench.time(*processes, runs=3))


def _scaling(bench: Bench) -> Table:
    yield ["scaling", *GROWTH_COLUMNS]
    for shape in progress.over("scaling", bench.options.shape or list(SMALLER_LINES), str):
        lines = bench.options.lines or SMALLER_LINES[shape]
        folders = {bench.scratch / f"{shape}-{size}": size for size in (lines, lines * GROWTH)}
        for folder, size in folders.items():
            generated.generate(bench.testgen, folder, SEED, shape, size)
        yield _growth_row(shape, list(folders.values()), bench.time(*map(bench.check, folders), runs=3))


def _growth_row(name: str, lines: Sequence[int], costs: Sequence[timing.Cost]) -> list[str]:
    """The larger time is scaled to exactly `GROWTH` times the smaller's lines."""
    small, large = costs
    grown = large.seconds * GROWTH * lines[0] / lines[1]
    ratio = grown / small.seconds
    met = _met(ratio <= MAX_GROWTH_IN_TIME and large.peak_mib < MAX_PEAK_MIB)
    return [name, str(lines[0]), _ms(small.seconds), _ms(grown), f"{ratio:.1f}", f"{large.peak_mib:.0f}", met]


def _commands(bench: Bench) -> Table:
    projects = [bench.projects(*words)[0] for words in SMALL_AND_LARGE]
    yield ["commands", *(f"{project.id} ms" for project in projects)]
    columns = [_every_command(bench, project) for project in projects]
    for name in progress.over("commands", list(columns[0]), str):
        yield [name, *(_ms(cost.seconds) for cost in bench.time(*(it[name] for it in columns), runs=5))]


def _every_command(bench: Bench, project: Project) -> dict[str, Process]:
    root = project.root
    largest = bench.largest_checked_file(root)
    paths = {"FILE": largest, "BASELINE": bench.scratch / f"{project.id}.json"}
    lines = (*(f"--format {name}" for name in FORMATS), *OTHER_COMMANDS)
    processes = {line: bench.check(root, *(paths.get(word, word) for word in line.split())) for line in lines}
    return processes | {"lsp: open, hover": replace(bench.check(root, "lsp"), stdin=_session(root, largest))}


def _session(root: Path, file: Path) -> bytes:
    """What an editor sends to open a file, ask about it and quit."""
    document = {"uri": file.as_uri()}
    opened = document | {"languageId": "solidity", "version": 1, "text": file.read_text(encoding="utf-8")}
    hovered = {"textDocument": document, "position": {"line": 0, "character": 0}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}, "rootUri": root.as_uri()}},
        {"method": "initialized", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        {"id": 2, "method": "textDocument/hover", "params": hovered},
        {"id": 3, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
    return b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:.0f}"


def _met(condition: bool) -> str:
    return "yes" if condition else "NO"


PARTS: dict[str, Callable[[Bench], Table]] = {
    "forge": _forge,
    "forge-others": _forge_others,
    "slither": _slither,
    "web3bugs": _web3bugs,
    "per-line": _per_line,
    "infer": _infer,
    "monorepo": _monorepo,
    "scaling": _scaling,
    "commands": _commands,
}
