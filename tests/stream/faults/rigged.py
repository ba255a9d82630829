"""`streamjury`, with labelling that a test can slow down, hold up or crash.

    python rigged.py [slow] [poisoned] [hasty] [aborting] -- run ...

While the working directory has a file `hold`, labelling waits, and says so with a file `held`.
With `aborting`, a file `abort` fails the commit of the next delivery.
"""

import os
import runpy
import signal
import sys
import time
from pathlib import Path

HOLD, HELD, ABORT = Path("hold"), Path("held"), Path("abort")
KILLS, RAISES, DAWDLES = b"this one kills", b"this one raises", b"this one dawdles"


def program(*flaws):
    return [sys.executable, __file__, *flaws, "--"]


def _rig_labelling(flaws):
    from streamjury import labelling

    label = labelling.label

    def rigged(reader, router, messages, *args, **options):
        while HOLD.exists():
            HELD.touch()
            time.sleep(0.05)
        if "slow" in flaws:
            # Keeps a batch in hand most of the time, at no cost in CPU.
            time.sleep(0.05)
        for message in messages if "poisoned" in flaws else ():
            if KILLS in message.value:
                os.kill(os.getpid(), signal.SIGKILL)
            if RAISES in message.value:
                raise IndexError("a fault in a kernel")
            if DAWDLES in message.value:
                time.sleep(0.5)
        return label(reader, router, messages, *args, **options)

    labelling.label = rigged


def _commit_before_labelling():
    from streamjury.stream.delivery.trial import Trial

    label = Trial.label

    async def hasty(self, tenure, batch):
        tenure.ledger.acknowledge(batch)
        await tenure.ledger.commit()
        return await label(self, tenure, batch)

    Trial.label = hasty


def _fail_a_commit_when_asked():
    from streamjury.stream.client.producer import Producer
    from streamjury.stream.client.setbacks import Setback

    post, commit, doomed = Producer.post, Producer.commit_transaction, set()

    async def marking(self, *arguments):
        await post(self, *arguments)
        if ABORT.exists():
            ABORT.unlink()
            doomed.add(self)

    async def failing(self):
        if self in doomed:
            raise Setback("the test refused the commit")
        await commit(self)

    Producer.post, Producer.commit_transaction = marking, failing


if __name__ == "__main__":
    end = sys.argv.index("--")
    flaws, sys.argv[1:] = sys.argv[1:end], sys.argv[end + 1 :]
    _rig_labelling(flaws)
    if "hasty" in flaws:
        _commit_before_labelling()
    if "aborting" in flaws:
        _fail_a_commit_when_asked()
    runpy.run_module("streamjury", run_name="__main__")
