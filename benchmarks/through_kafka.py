"""Time the worker beside its peers, on the same messages and the same Apache Kafka, in turns."""

import argparse
import os
import sys
import tempfile
import uuid
from collections import defaultdict
from operator import attrgetter
from pathlib import Path
from statistics import median, quantiles

from measure import OTHER_CORES, Result, Turn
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

from stream.apache_kafka import apache_kafka

# The slow get a shorter backlog, so that every turn takes a few seconds.
SHARES = {"loop": 0.28, "quix": 0.04, "stock_faust": 0.01}


def arguments() -> argparse.Namespace:
    parser, peers = common_options(__doc__), list(SHARES)
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS)
    parser.add_argument("--count", type=int, default=1_000_000, help="tweets in a backlog")
    return parser.parse_args()


class Contest:
    def __init__(self, options: argparse.Namespace, brokers: str, folder: Path) -> None:
        self._options, self._brokers, self._folder = options, brokers, folder

    def run(self, workload: Workload) -> dict[str, list[Result]]:
        options, results = self._options, defaultdict(list)
        headline = workload is WORKLOADS["varied"] and options.preset == "fast"
        peers = [peer for peer in options.peers if headline or peer == "loop"]
        shares = SHARES | {OURS: workload.our_share(options.preset)}
        for _ in range(options.rounds):
            for who in (OURS, *peers):
                name = f"{who}-{uuid.uuid4().hex[:8]}"
                command = (
                    self._ours(name, workload) if who == OURS else self._peer(who, name, workload)
                )
                count = int(options.count * workload.share * shares[who])
                turn = Turn(self._brokers, name, workload.messages(options.data))
                results[who].append(turn.run(command, self._folder, count, paced=headline))
        return results

    def _ours(self, name: str, workload: Workload) -> list[str]:
        lines = [f"[pipelines.{name}]", f'kind = "{workload.kind}"']
        # With no model named, the worker is as users start it, and loads each language's starter.
        if Path(model := workload.our_model(self._options)).is_absolute():
            lines.append(f"model = '{model}'")
        config = self._folder / f"{name}.toml"
        config.write_text("\n".join(lines))
        flags = ["--brokers", self._brokers, "--metrics-port", "0", "--log-level", "warning"]
        return [sys.executable, "-m", "streamjury", "run", "--config", str(config), *flags]

    def _peer(self, who: str, name: str, workload: Workload) -> list[str]:
        model = workload.peer_model(self._options.data)
        return [PEERS_PYTHON, f"{PEERS / who}.py", self._brokers, name, workload.form, str(model)]


def report(title: str, results: dict[str, list[Result]]) -> None:
    """A ratio is ours over the row's."""
    rates = "A CPU-second", "Ratio", "A second", "Ratio"
    print_head(title, "Worker", *rates, "p50, p99 at 1,000/s", "Peak memory")
    for who, turns in results.items():
        cells = [who]
        for rate in map(attrgetter, ("per_cpu_second", "per_second")):
            ratio = "" if who == OURS else spread(map(rate, results[OURS]), map(rate, turns))
            cells += [f"{median(map(rate, turns)):,.0f}", ratio]
        cuts = [quantiles(turn.latencies, n=100) for turn in turns if turn.latencies]
        latency = (f"{median(cut[at] for cut in cuts) * 1000:.0f} ms" for at in (49, 98))
        cells.append(", ".join(latency) if cuts else "")
        print_row(*cells, f"{max(turn.peak_bytes for turn in turns) / 1e6:,.0f} MB")


def main() -> None:
    options = arguments()
    usual = WORKLOADS if options.preset == "fast" else FOR_EVERY_PRESET
    workloads = [WORKLOADS[name] for name in options.workloads or usual]
    for workload in workloads:
        if not (options.data / workload.corpus).is_dir():
            sys.exit(f"There is no {workload.corpus} in {options.data}. See benchmarks/README.md.")
    os.sched_setaffinity(0, OTHER_CORES)
    with apache_kafka() as kafka, tempfile.TemporaryDirectory() as folder:
        contest = Contest(options, kafka.address, Path(folder))
        for workload in workloads:
            report(f"{workload.title}, `{options.preset}`", contest.run(workload))


if __name__ == "__main__":
    main()
