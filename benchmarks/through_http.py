"""Time POST /classify beside a small aiohttp server around fastText, in turns.

PYTHONPATH=tests python benchmarks/through_http.py DATA
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import aiohttp
import orjson
import psutil
import uvloop
from measure import FIELDS
from ratios import print_head, print_row, spread
from workloads import OURS, PEERS, PEERS_PYTHON, WORKLOADS, common_options

from stream.ports import free_port
from streamjury.stream.embedded import embedded_broker


class Load(NamedTuple):
    title: str
    texts: int  # in a request
    clients: int
    requests: int


class Timing(NamedTuple):
    per_cpu_second: float
    per_second: float
    latencies: list[float]


TEXTS_IN_A_TURN = 200_000  # at most
LOADS = (
    Load("One text, one client", 1, 1, 1500),
    Load("One text, 32 clients", 1, 32, 4000),
    Load("100 texts, one client", 100, 1, 600),
    Load("10,000 texts, one client", 10_000, 1, 12),
)


async def turn(port: int, pid: int, load: Load, bodies: list[bytes]) -> Timing:
    waiting, replies, latencies = iter(bodies), [], []
    url, server = f"http://127.0.0.1:{port}/classify", psutil.Process(pid)

    async def client() -> None:
        for body in waiting:
            sent = time.perf_counter()
            async with session.post(url, data=aiohttp.BytesPayload(body)) as reply:
                replies.append(await reply.read())
            latencies.append(time.perf_counter() - sent)

    async with aiohttp.ClientSession(raise_for_status=True) as session:
        cpu, started = sum(server.cpu_times()[:2]), time.perf_counter()
        await asyncio.gather(*(client() for _ in range(load.clients)))
        cpu, wall = sum(server.cpu_times()[:2]) - cpu, time.perf_counter() - started
    for reply in map(orjson.loads, replies):
        verdicts = reply.get("verdicts", [reply])
        if len(verdicts) != load.texts or not all(it.keys() >= FIELDS for it in verdicts):
            raise SystemExit("A reply does not hold one verdict for each text.")
    done = load.texts * len(bodies)
    return Timing(done / cpu, done / wall, latencies)


def start(stack: ExitStack, command: list[str], port: int) -> tuple[int, int]:
    process = stack.enter_context(subprocess.Popen(command))
    stack.callback(process.kill)
    while not any(it.laddr.port == port for it in psutil.Process(process.pid).net_connections()):
        if process.poll() is not None:
            raise SystemExit("A server did not start.")
        time.sleep(0.2)
    return port, process.pid


def servers(stack: ExitStack, our_model: str, their_model: Path) -> dict[str, tuple[int, int]]:
    config = Path(stack.enter_context(tempfile.TemporaryDirectory()), "streamjury.toml")
    our_port, their_port = free_port(), free_port()
    config.write_text(
        f'brokers = "{stack.enter_context(embedded_broker())}"\nmetrics_port = {our_port}\n'
        'log_level = "error"\nrequests_per_second = 1_000_000\n'
        f"[pipelines.tweets]\nmodel = '{our_model}'"
    )
    ours = [sys.executable, "-m", "streamjury", "run", "--config", str(config)]
    theirs = [PEERS_PYTHON, str(PEERS / "http_server.py"), str(their_port), str(their_model)]
    return {OURS: start(stack, ours, our_port), "fastText": start(stack, theirs, their_port)}


def report(load: Load, timings: dict[str, list[Timing]]) -> None:
    for who, turns in timings.items():
        cells = [load.title if who == OURS else "", who]
        for at in range(2):
            ours, theirs = ([it[at] for it in own] for own in (timings[OURS], turns))
            cells += [f"{median(theirs):,.0f}", "" if who == OURS else spread(ours, theirs)]
        cuts = quantiles(
            [seconds for it in turns for seconds in it.latencies], n=100, method="inclusive"
        )
        print_row(*cells, f"{cuts[49] * 1000:.1f} ms, {cuts[98] * 1000:.1f} ms")


def main() -> None:
    options, workload = common_options(__doc__).parse_args(), WORKLOADS["varied"]
    texts = (orjson.loads(value)["text"] for _, value in workload.messages(options.data))

    def body(size: int) -> bytes:
        return orjson.dumps(
            {"texts": list(islice(texts, size))} if size > 1 else {"text": next(texts)}
        )

    with ExitStack() as stack:
        contestants = servers(stack, workload.our_model(options), workload.peer_model(options.data))
        rates = "Texts a CPU-second", "Ratio", "A second", "Ratio"
        print_head(f"Over HTTP, `{options.preset}`", "Requests", "Server", *rates, "p50, p99")
        most = int(TEXTS_IN_A_TURN * workload.our_share(options.preset))
        for load in (load for load in LOADS if load.texts < most):
            timings = defaultdict(list)
            for _ in range(1 + options.rounds):
                bodies = [body(load.texts) for _ in range(load.requests)]
                for who, server in contestants.items():
                    own = bodies[: most // load.texts] if who == OURS else bodies
                    timings[who].append(uvloop.run(turn(*server, load, own)))
            # The first round is a warm-up.
            report(load, {who: turns[1:] for who, turns in timings.items()})


if __name__ == "__main__":
    main()
