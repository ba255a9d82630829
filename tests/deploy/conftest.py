import os
import re

import pytest

from deploy.programs import DEPLOY
from streamjury.settings import load_settings, unknown_variables


@pytest.fixture
def settings_in_image(monkeypatch):
    """What a worker would make of a settings file and variables, on top of the image's own."""

    def load(file, variables):
        image = dict(re.findall(r"(STREAMJURY_\w+)=(\S+)", (DEPLOY / "Dockerfile").read_text()))
        monkeypatch.setattr(os, "environ", image | variables)
        assert not unknown_variables()
        return load_settings(file)

    return load
