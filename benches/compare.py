"""Times roll beside its peers, and prints Markdown tables. Start it with benches/run."""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import xlsxwriter
from python_peers import REAL_ROLLS, WHOLE_ROLLS

Command = Sequence[str]

ROLL = "target/release/roll"
RUST_PEERS = "target/bench/release/examples/peers"
PYTHON_PEERS = [sys.executable, "-B", "benches/python_peers.py"]
ONE_THREAD = ["--jobs", "1"]
QUIET = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]
scratch = tempfile.TemporaryDirectory()


def seconds_once(command: Command) -> float:
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, os.environ, file_actions=QUIET), 0)
    if status != 0:
        raise RuntimeError(f"failed: {' '.join(command)}")
    return time.perf_counter() - start


def seconds(*commands: Command, rounds: int = 5) -> list[float]:
    """The median of each. They take turns, so that a busy moment falls on all alike."""
    times = [[seconds_once(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def file(name: str, lines: Iterable[str]) -> str:
    path = Path(scratch.name, name)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def workbook(name: str, rows: Iterable[Sequence[str]]) -> str:
    path = str(Path(scratch.name, name))
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def beside_numpy(roll: str) -> list[str]:
    count = 10_000_000 if roll in ["100d6", *DRAWN, *REAL_ROLLS] else 40_000_000
    ours = [ROLL, roll, "-n", str(count), *(["--decimals", "4"] if roll in REAL_ROLLS else [])]
    peer = [*PYTHON_PEERS, "numpy", roll]
    whole, start_up, one, two = seconds([*peer, str(count)], [*peer, "0"], ours + ONE_THREAD, ours + ["--jobs", "2"])
    numpy = whole - start_up
    name = roll if len(roll) < 22 else roll.partition("(")[0]
    return [f"`{name}`", *(f"{time / count * 1e9:.1f}" for time in (numpy, one, two)), f"{numpy / one:.1f}x", f"{numpy / two:.1f}x"]


NUMPY_HEADER = ["Roll", "numpy ns", "1 thread ns", "2 threads ns", "1 thread", "2 threads"]
DRAWN = [roll for roll in WHOLE_ROLLS if roll.startswith(("binomial", "weighted"))]


def dice() -> None:
    table("Dice", NUMPY_HEADER, (beside_numpy(roll) for roll in WHOLE_ROLLS if roll not in DRAWN))


def distributions() -> None:
    table("Distributions", NUMPY_HEADER, map(beside_numpy, [*REAL_ROLLS, *DRAWN]))


def tools() -> None:
    count = 5_000_000
    many = str(count)
    pairs = {
        "tyche, `4d6t3`": ([RUST_PEERS, "tyche", "4d6kh3", many], "4d6t3"),
        "xdy, `4d6t3`": ([RUST_PEERS, "xdy", "4D6 drop lowest", many], "4d6t3"),
        "rolldice, `4d6t3`": (["rolldice", *["25000x4d6s1"] * (count // 25_000)], "4d6t3"),
        "shuf, `d20`": (["shuf", "-r", "-i", "1-20", "-n", many], "d20"),
        "our library, `4d6t3`": ([RUST_PEERS, "library", "4d6t3", many], "4d6t3"),
    }

    def row(name: str) -> list[str]:
        peer, ours = seconds(pairs[name][0], [ROLL, pairs[name][1], "-n", many, *ONE_THREAD], rounds=3)
        return [name, f"{peer / count * 1e9:.1f}", f"{peer / ours:.1f}x"]

    table("Other tools", ["Peer", "ns", "roll on 1 thread"], map(row, pairs))


def start_up() -> None:
    ours, peer = seconds([ROLL, "4d6t3;6x10"], ["rolldice", "60x4d6s1"], rounds=2000)
    table("Start-up", ["roll ms", "rolldice ms", "Time taken"], [[f"{ours * 1e3:.2f}", f"{peer * 1e3:.2f}", f"{ours / peer:.2f}x"]])


def memory() -> None:
    def row(arguments: Command) -> list[str]:
        # A child of Python would count Python's own memory too.
        command = ["time", "-f", "%M", ROLL, *arguments]
        report = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return [f"`{' '.join(arguments)}`", f"{int(report.stderr.split()[-1]) / 1024:.1f}"]

    sheet = ["sheet", "a=3d6", "b=@a+d8", "-n", "50000000"]
    table("Memory", ["Arguments", "Peak MiB"], map(row, [["4d6t3;1x500000000"], ["4d6t3;500000000"], sheet, ["10000000d6//7k5000000"]]))


def corners() -> None:
    count = 5_000_000
    plain = ["4d6t3", "-n", str(count)]
    script = file("script.roll", (f"Roll {n}: {n % 9 + 2}d{n % 97 + 2}k2+{n}" for n in range(100_000)))
    cases = {
        "text": plain,
        **{f"`{' '.join(options)}`": plain + options for options in (["--format", "csv"], ["--format", "json"], ["--format", "markdown"], ["--align"], ["--show"])},
        **{f"`{roll}`": [roll, "-n", str(count)] for roll in ("8d6/2", "d1000000000")},
        **{f"rows of 5, `{' '.join(options)}`": [f"4d6t3;5x{count // 5}", *options] for options in (["--sort"], ["--total"], ["--where", "@total>=55"])},
        "a script of 100,000 lines": ["-f", script],
    }
    per_byte: list[float] = []

    def row(name: str) -> list[str]:
        command = [ROLL, *cases[name], *ONE_THREAD, "--seed", "1"]
        (time,) = seconds(command)
        per_byte.append(time / len(subprocess.run(command, capture_output=True, check=True).stdout))
        results = 100_000 if "-f" in command else count
        return [name, f"{time / results * 1e9:.1f}", f"{per_byte[-1] / per_byte[0]:.1f}x"]

    table("Formats and options", ["`4d6t3`, or", "ns a result", "Time a byte, to text"], map(row, cases))


def odds() -> None:
    rolls = {"1000d6": "1000D6", "100d100": "100D100", "100d20k50": "100D20 drop lowest 50", "400d12": "400D12", "60d30k20": "60D30 drop lowest 40"}

    def icepool(roll: str) -> str:
        try:
            return f"{(seconds_once([*PYTHON_PEERS, 'icepool', roll]) - seconds_once([*PYTHON_PEERS, 'icepool', '1d2'])) * 1e3:.0f}"
        except RuntimeError:
            return "fails"

    def row(roll: str) -> list[str]:
        ours = [ROLL, "odds", roll, "--format", "json"]
        peer, default, exact = seconds([RUST_PEERS, "xdy-odds", rolls[roll]], ours, [*ours, "--exact"])
        times = [f"{time * 1e3:.1f}" for time in (peer, default, exact)]
        return [f"`{roll}`", icepool(roll), *times, f"{peer / default:.1f}x", f"{peer / exact:.1f}x"]

    table("Odds", ["Roll", "icepool ms", "xdy ms", "roll ms", "`--exact` ms", "Default", "`--exact`"], map(row, rolls))


def files() -> None:
    million = ["-n", "1000000", *ONE_THREAD]
    columns = ["4d6t3", "d20+5", "2d8+3", "3d6", "d100", "2d20kh1"]
    pairs = [f"c{number}={roll}" for number, roll in enumerate(columns)]

    def entries(count: int) -> list[str]:
        return [f"A wandering thing of kind {chr(97 + row % 26) * (1 + row % 7)}" for row in range(count)]

    def keyed(count: int) -> list[str]:
        return [f"| d{2 * count} | Result |", "|---|---|", *(f"| {2 * row + 1}–{2 * row + 2} | {entry} |" for row, entry in enumerate(entries(count)))]

    notes = file("notes.md", (line for n in range(780) for line in [f"## Place {n}.", "", "Some *prose* about it. " * 12, "", *keyed(20), ""]))
    listed, hundred = file("list.txt", entries(100)), file("table.md", keyed(100))
    small, large = (file(f"rows{count}.md", keyed(count)) for count in (20_000, 200_000))
    linked = file("linked.md", ["# Top", "- {2d6 x 10} gp and [[Thing]]", "- 1d4+1 rats", "# Thing", *(f"- {entry}" for entry in entries(100))])
    book = workbook("book.xlsx", [["d20000", "Result"], *([f"{2 * row + 1}-{2 * row + 2}", entry] for row, entry in enumerate(entries(10_000)))])
    shuf = ["shuf", "-r", "-n", "1000000", listed]
    cases: list[tuple[str, Command, str, list[Command]]] = [
        ("A million rows of a six-column sheet", [ROLL, "sheet", *pairs, *million], "its columns alone", [[ROLL, roll, *million] for roll in columns]),
        ("A million draws from 100 lines", [ROLL, "table", listed, *million], "`shuf -r`", [shuf]),
        ("A million draws from 100 keyed rows", [ROLL, "table", hundred, *million], "`shuf -r`", [shuf]),
        ("A million draws with dice and links", [ROLL, "table", linked, "top", *million], "`shuf -r`", [shuf]),
        ("Opening 1 MB of notes", [ROLL, "table", notes, "place 400."], "decoding and parsing", [[RUST_PEERS, "markdown", notes]]),
        ("Opening a workbook of 10,000 rows", [ROLL, "table", book], "calamine alone", [[RUST_PEERS, "workbook", book]]),
        ("Opening 200,000 rows", [ROLL, "table", large], "20,000 rows", [[ROLL, "table", small]]),
    ]

    def row(name: str, command: Command, other: str, others: list[Command]) -> list[str]:
        ours, *theirs = seconds(command, *others, rounds=15)
        return [name, f"{ours * 1e3:.1f}", other, f"{sum(theirs) * 1e3:.1f}", f"{ours / sum(theirs):.2f}x"]

    table("Sheets and tables", ["Job", "ms", "Beside", "ms", "Time taken"], (row(*case) for case in cases))


SECTIONS: list[Callable[[], None]] = [dice, tools, start_up, memory, corners, odds, distributions, files]

if __name__ == "__main__":
    for section in SECTIONS:
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            section()
