from contextlib import closing
from types import SimpleNamespace

import pytest

from stream.harness import Rig
from streamjury.stream.embedded import embedded_broker
from web.client import address_of


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """One real worker for all these tests."""
    folder, root = tmp_path_factory.mktemp("served"), tmp_path_factory.mktemp("root")
    with embedded_broker() as broker, closing(Rig(broker, folder, creates_topics=False)) as rig:
        tweets = rig.pipeline()
        documents = rig.pipeline("documents", f'roots = ["{root}"]')
        mapped = rig.pipeline("tweets", 'explain = true\nfields = {text = "post.body", id = "n"}')
        worker = rig.worker(tweets, documents, mapped).wait_until_ready()
        yield SimpleNamespace(
            worker=worker,
            address=address_of(worker),
            root=root,
            tweets=tweets,
            documents=documents,
            mapped=mapped,
        )
