"""Time the worker beside its peers, on the same messages and the same Apache Kafka, in turns."""

import argparse
import subprocess
import sys
import tempfile
import uuid
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles

from measure import Result, Turn
from workloads import WORKLOADS, Workload

from stream.apache_kafka import apache_kafka

PEERS = Path(__file__).resolve().parent / "peers"
PEERS_PYTHON = str(PEERS.parents[1] / ".venv-bench/bin/python")
OURS = "streamjury"
# The slow get a shorter backlog, so that every turn takes a few seconds.
SHARES = {OURS: 1.0, "loop": 1.0, "quix": 0.15, "stock_faust": 0.06}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    peers = list(SHARES)[1:]
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--count", type=int, default=200_000, help="tweets in a backlog")
    for form in ("tweets", "json", "xml"):
        parser.add_argument(f"--{form}-model", help="our model, in place of the starter")
    return parser.parse_args()


class Contest:
    def __init__(self, options: argparse.Namespace, brokers: str, folder: Path) -> None:
        self._options, self._brokers, self._folder = options, brokers, folder

    def run(self, workload: Workload) -> dict[str, list[Result]]:
        options, results = self._options, defaultdict(list)
        peers = [peer for peer in options.peers if workload.kind == "tweets" or peer == "loop"]
        for _ in range(options.rounds):
            for who in (OURS, *peers):
                name = f"{who}-{uuid.uuid4().hex[:8]}"
                command = (
                    self._ours(name, workload) if who == OURS else self._peer(who, name, workload)
                )
                count = int(options.count * workload.share * SHARES[who])
                turn = Turn(self._brokers, name, workload.messages(options.data))
                results[who].append(turn.run(command, self._folder, count, paced=workload.varied))
        return results

    def _ours(self, name: str, workload: Workload) -> list[str]:
        lines = [f"[pipelines.{name}]", f'kind = "{workload.kind}"']
        if model := getattr(self._options, f"{workload.form}_model"):
            lines.append(f"model = '{Path(model).resolve() if Path(model).is_dir() else model}'")
        config = self._folder / f"{name}.toml"
        config.write_text("\n".join(lines))
        flags = ["--brokers", self._brokers, "--metrics-port", "0", "--log-level", "warning"]
        return [sys.executable, "-m", "streamjury", "run", "--config", str(config), *flags]

    def _peer(self, who: str, name: str, workload: Workload) -> list[str]:
        model = self._folder / f"{workload.form}.model"
        if not model.exists():
            corpus = self._options.data / workload.corpus / "train.jsonl.gz"
            subprocess.run(
                [PEERS_PYTHON, PEERS / "models.py", workload.form, corpus, model], check=True
            )
        return [PEERS_PYTHON, f"{PEERS / who}.py", self._brokers, name, workload.form, str(model)]


def report(title: str, results: dict[str, list[Result]]) -> None:
    """A Markdown table. A ratio is ours over the row's, round by round: median (least to most)."""
    print(f"\n### {title}\n")
    print(
        "| Worker | A CPU-second | Ratio | A second | Ratio | p50, p99 at 1,000/s | Peak memory |"
    )
    print("|---" * 7 + "|")
    for who, turns in results.items():
        cells = [who]
        for measure in ("per_cpu_second", "per_second"):
            ours, theirs = (
                [getattr(turn, measure) for turn in it] for it in (results[OURS], turns)
            )
            ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
            spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            cells += [f"{median(theirs):,.0f}", "" if who == OURS else spread]
        cuts = [quantiles(turn.latencies, n=100) for turn in turns if turn.latencies]
        latency = (f"{median(cut[at] for cut in cuts) * 1000:.0f} ms" for at in (49, 98))
        cells.append(", ".join(latency) if cuts else "")
        cells.append(f"{max(turn.peak_bytes for turn in turns) / 1e6:,.0f} MB")
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = arguments()
    workloads = [WORKLOADS[name] for name in options.workloads]
    for workload in workloads:
        if not (options.data / workload.corpus).is_dir():
            sys.exit(f"There is no {workload.corpus} in {options.data}. See benchmarks/README.md.")
    with apache_kafka() as kafka, tempfile.TemporaryDirectory() as folder:
        contest = Contest(options, kafka.address, Path(folder))
        for workload in workloads:
            report(workload.title, contest.run(workload))


if __name__ == "__main__":
    main()
