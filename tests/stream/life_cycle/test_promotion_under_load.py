import threading
from itertools import count, groupby, islice

from stream.harness import answers, tweet, until
from streamjury import load
from streamjury.versions.promotion import promote, roll_back

BACKLOG = 4000


def test_promotion_and_rollback_under_full_load_lose_nothing(embedded, folder):
    one, two = (load(folder / version).id for version in ("v1", "v2"))
    # With `explain` the worker is slower than this test's producer, so it never runs dry.
    settings = f'model = "{folder}"\nshadow = "{folder}/v2"\nexplain = true'
    pipeline = embedded.pipeline(settings=settings)
    worker = embedded.worker(pipeline).wait_until_ready()
    numbers, enough = count(), threading.Event()
    sent, answered = 0, pipeline.output.read()

    def flood():
        # As fast as the worker answers. The embedded broker would drop a longer backlog.
        nonlocal sent
        while not enough.wait(0.01):
            if sent - len(answered) < 2 * BACKLOG:
                pipeline.input.send(map(tweet, islice(numbers, BACKLOG // 4)))
                sent += BACKLOG // 4

    def read():
        while not enough.is_set():
            pipeline.output.read()

    def labels_with(model):
        until(lambda: worker.metric("model_info", model=model), f"{model} to be live")
        before = worker.metric("confidence_count")
        until(lambda: worker.metric("confidence_count") > before + BACKLOG, f"{model}'s verdicts")

    threads = [threading.Thread(target=job) for job in (flood, read)]
    for thread in threads:
        thread.start()
    try:
        labels_with(one)
        until(lambda: worker.metric("shadow_scored_total", model=two), "the shadow's scores")
        promote(folder, "v2")
        labels_with(two)
        roll_back(folder)
        labels_with(one)

        (folder / "v2" / "ngram.safetensors").write_bytes(b"half copied")
        (folder / "next").write_text('{"promotions": [{"version": "v2", "at": ""}]}')
        (folder / "next").replace(folder / "promoted.json")
        until(lambda: worker.metric("model_load_failed"), "the failed load")
        labels_with(one)
    finally:
        enough.set()
        for thread in threads:
            thread.join()

    verdicts = answers(pipeline.output.wait_for(sent))
    assert sorted(int(verdict["id"]) for verdict in verdicts) == list(range(sent))
    # The two models disagree on these tweets, so a label tells which one really made it.
    assert {(it["model"], it["label"]) for it in verdicts} == {(one, "P"), (two, "N")}
    first = [it["model"] for it in verdicts if it["source"]["partition"] == 0]
    assert [model for model, _ in groupby(first)] == [one, two, one]
    assert worker.metric("confidence_count") == sent
    assert worker.metric("model_loads_total", outcome="ok") == 3
    assert worker.metric("model_info") == 1
    assert worker.metric("drift", model=one, signal="labels") > 1
    assert worker.stop() == 0
    assert pipeline.committed() == sent
