"""Time the Python API and the command line beside fastText and a TF-IDF SVM, in turns.

PYTHONPATH=tests python benchmarks/without_kafka.py DATA
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson
from ratios import print_head, print_row, spread
from workloads import (
    FOR_EVERY_PRESET,
    OURS,
    PEERS,
    PEERS_PYTHON,
    WORKLOADS,
    Workload,
    common_options,
)

CLASSIFY = [sys.executable, "-m", "streamjury", "classify", "tweets"]
TIME = ["/usr/bin/time", "--format", "%M", "--output"]
WITH_SCORES = "with-scores"
# The workload, the texts in a call, and the texts in a turn.
CALLS = [
    ("varied", 2000, 200_000),
    ("varied", 2000, 200_000, WITH_SCORES),
    ("varied", 1, 40_000),
    ("long", 2000, 20_000),
    ("json", 500, 10_000),
    ("json", 1, 2000),
    ("xml", 500, 10_000),
    ("text", 500, 5000),
]
FILES = [("jsonl", 1_000_000), ("csv", 1_000_000), ("jsonl", 10_000)]


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def run(command: list, lines: int) -> Usage:
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as peak:
        started = time.perf_counter()
        # Through `time`, since a child's own count of its memory starts from its parent's.
        timed = subprocess.Popen([*TIME, peak.name, *command], stdout=output)
        _, status, usage = os.wait4(timed.pid, 0)
        wall = time.perf_counter() - started
        output.seek(0)
        if status or sum(1 for _ in output) != lines:
            raise SystemExit(f"{command} did not give a line for each tweet.")
        return Usage(usage.ru_utime + usage.ru_stime, wall, int(peak.read()) * 1024 / 1e6)


def in_turns(rounds: int, *jobs) -> list[tuple]:
    """Each job's results, round by round."""
    return list(zip(*([job() for job in jobs] for _ in range(rounds)), strict=True))


def time_calls(options, folder: Path, workload: Workload, size: int, count: int, who=OURS) -> None:
    values = [value for _, value in islice(workload.messages(options.data), count)]
    texts = [
        orjson.loads(it)["text"] if workload.kind == "tweets" else it.decode() for it in values
    ]

    def microseconds(python: str, who: str, model: object, share: float) -> float:
        some, file = texts[: int(count * share)], folder / "texts.json"
        file.write_bytes(orjson.dumps(some))
        words = [python, PEERS / "calls.py", who, workload.form, model, file, size]
        return float(subprocess.check_output(list(map(str, words)))) / len(some) * 1e6

    share = workload.our_share(options.preset)
    ours, theirs = in_turns(
        options.rounds,
        partial(microseconds, sys.executable, who, workload.our_model(options), share),
        partial(microseconds, PEERS_PYTHON, "peer", workload.peer_model(options.data), 1),
    )
    each = (f"{median(turns):,.1f} µs" for turns in (ours, theirs))
    title = workload.title + ("" if who == OURS else ", reading `scores`")
    print_row(title, f"{min(size, int(count * share)):,}", *each, spread(theirs, ours))


def time_file(options, folder: Path, suffix: str, count: int) -> None:
    workload, path = WORKLOADS["varied"], folder / f"tweets.{suffix}"
    count = int(count * workload.our_share(options.preset))
    values = (value for _, value in islice(workload.messages(options.data), count))
    with path.open("w", encoding="utf-8", newline="") as file:
        if suffix == "csv":
            csv.writer(file).writerow(["id", "text", "lang"])
            csv.writer(file).writerows(orjson.loads(value).values() for value in values)
        else:
            file.writelines(f"{value.decode()}\n" for value in values)
    model = [] if options.preset == "fast" else ["--model", workload.our_model(options)]
    script = [PEERS_PYTHON, PEERS / "script.py", workload.peer_model(options.data), path]
    ours, theirs = in_turns(
        options.rounds, partial(run, [*CLASSIFY, *model, path], count), partial(run, script, count)
    )
    costs = (
        f"{median(it.cpu for it in turns):.1f} s, {max(it.megabytes for it in turns):.0f} MB"
        for turns in (ours, theirs)
    )
    ratio = spread((it.cpu for it in theirs), (it.cpu for it in ours))
    print_row(f"{count:,} tweets, `.{suffix}`", *costs, ratio)


def time_start(folder: Path) -> None:
    (folder / "one.txt").write_text("what a great day\n")
    first = partial(run, [*CLASSIFY, folder / "one.txt"], 1)
    first()
    ours, numba = in_turns(7, first, partial(run, [sys.executable, "-c", "import numba"], 0))
    walls = [[it.wall for it in turns] for turns in (ours, numba)]
    print_head("The first verdict", "`classify`", '`python -c "import numba"`', "Times as long")
    print_row(*(f"{median(wall):.2f} s" for wall in walls), spread(*walls))


def main() -> None:
    parser = common_options(__doc__.splitlines()[0])
    parser.add_argument("--parts", nargs="+", default=["python", "files", "start"])
    options = parser.parse_args()
    fast, preset = options.preset == "fast", f"`{options.preset}`"
    with tempfile.TemporaryDirectory() as scratch:
        if "python" in options.parts:
            columns = "Texts", "In a call", "Ours, each", "The peer's", "Ratio"
            print_head(f"From Python, {preset}", *columns)
            for name, *call in CALLS:
                if fast or (name in FOR_EVERY_PRESET and WITH_SCORES not in call):
                    time_calls(options, Path(scratch), WORKLOADS[name], *call)
        if "files" in options.parts:
            columns = "File", "`classify`", "The script", "Ratio"
            print_head(f"On the command line, {preset}", *columns)
            for suffix, count in FILES if fast else FILES[:1]:
                time_file(options, Path(scratch), suffix, count)
        if "start" in options.parts and fast:
            time_start(Path(scratch))


if __name__ == "__main__":
    main()
