"""A flood of dead letters and a growing lag show at once."""

import json
import time
from collections import Counter
from types import SimpleNamespace

import pytest

from stream.faults import rigged
from stream.harness import tweet, until
from streamjury.settings import default_settings
from streamjury.stream.flood import Flood


def test_a_wrong_field_mapping_is_loud_and_lag_has_an_age(embedded):
    tweets = embedded.pipeline()
    worker = embedded.worker(tweets, program=rigged.program())
    tweets.input.send([json.dumps({"id": n, "words": "private words"}) for n in range(10)])
    worker.wait_for_log(r"ERROR .*flood of dead letters.*no_text.*fields\.text")
    assert worker.metric("dead_letter_flood") == 1
    assert "private" not in worker.log
    tweets.dead.wait_for(10)

    (worker.folder / rigged.HOLD).touch()
    an_hour_ago = int(time.time() - 3600) * 1000
    tweets.input.send(map(tweet, range(200)), partition=2, timestamp=an_hour_ago)
    until(lambda: 3600 <= worker.metric("lag_seconds", partition="2") < 3900, "the lag's age")
    assert worker.metric("lag_seconds", partition="1") == 0
    (worker.folder / rigged.HOLD).unlink()
    until(lambda: worker.metric("lag_seconds") == 0, "no lag")
    assert worker.metric("dead_letter_flood") == 0


@pytest.mark.parametrize(
    ("batches", "told"),
    [
        ([(0, 1)] * 4, []),
        ([(0, 1)] * 5, [True]),
        ([(9, 1)] * 500 + [(0, 0), (3000, 1000)], []),
        ([(4000, 0)] * 50 + [(0, 100)], [True]),
        ([(0, 4000), (40, 60), (60, 40), (4000, 0), (0, 4000)], [True, False, True]),
    ],
)
def test_a_flood_is_most_of_the_recent_messages_and_more_than_a_few(batches, told):
    heard = []
    pipeline = default_settings("localhost:9092").pipelines["tweets"]
    flood = Flood(pipeline, SimpleNamespace(flood=heard.append))
    for verdicts, dead in batches:
        flood.count(verdicts, +Counter(no_text=dead))
    assert heard == told
