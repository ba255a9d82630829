"""Put workers through faults on three brokers, and check both delivery modes afterwards.

PYTHONPATH=tests python -m stream.faults.soak [--faults 56] [--messages 1000000] [--seed 1]
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
import time
from contextlib import closing
from itertools import chain, count, islice
from pathlib import Path

from stream.faults.checker import check
from stream.faults.cluster import cluster
from stream.faults.faults import GRACEFUL, HARSH, LENGTHY
from stream.faults.feeder import feeder
from stream.faults.scene import INPUT, MODES, Scene

WORKERS = 2
UNFORESEEN = re.compile('( ERROR |  File ").*')


def soak(folder, faults, *, messages, rate, seed):
    """The graceful faults come first, then `faults`. Gives the promises that were broken."""
    with cluster(folder) as kafka, closing(Scene(kafka, folder, seed)) as scene:
        with feeder(kafka.address, INPUT, rate, seed) as source:
            for _ in range(WORKERS):
                scene.hire()
            scene.catch_up()
            _inflict(scene, GRACEFUL)
            calm = scene.wait(lambda: scene.commits("at-least-once"), "the commits")
            _inflict(scene, faults)
            while source.lasting < messages:
                time.sleep(1)
        scene.catch_up(new_partitions=True)
        broken = [f"a worker ended badly:\n{it.log}" for it in scene.workers if it.stop()]
        for worker in scene.everyone:
            if error := UNFORESEEN.search(worker.log):
                broken.append(f"{error[0].strip()}, in the log:\n{worker.log}")
        for mode in MODES:
            found = check(kafka.address, INPUT, f"{mode}.labeled", f"{mode}.dead")
            print(f"{mode}, after {len(GRACEFUL) + len(faults)} faults: {found}", flush=True)
            repeated = found.repeated
            if mode == "at-least-once":
                repeated = [(at, offset) for at, offset in repeated if offset < calm.get(at, 0)]
            if found.lost or found.wrong or found.out_of_order or repeated:
                broken.append(f"{mode}: {found}; {len(repeated):,} of the repeats are not allowed")
        return broken


def _inflict(scene, faults):
    for fault in faults:
        time.sleep(scene.chance.random() / 2)
        started = time.monotonic()
        fault(scene)
        scene.catch_up()
        print(f"{fault.__name__}: caught up in {time.monotonic() - started:.0f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--faults", type=int, default=56)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--rate", type=int, default=3000, help="messages a second")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, kinds = random.Random(options.seed), GRACEFUL + HARSH + LENGTHY
    rounds = (chance.sample(kinds, len(kinds)) for _ in count())
    faults = list(islice(chain.from_iterable(rounds), options.faults))
    folder = Path(tempfile.mkdtemp(prefix="streamjury-soak-"))
    print(f"Logs are in {folder}, which is kept only if something goes wrong.", flush=True)
    sizes = {"messages": options.messages, "rate": options.rate, "seed": options.seed}
    if broken := soak(folder, faults, **sizes):
        sys.exit("\n".join(broken))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
