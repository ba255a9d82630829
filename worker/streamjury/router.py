"""Which model labels which message."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from streamjury.errors import ModelError, SettingsError
from streamjury.intake.columns import Readings, as_tag
from streamjury.intake.mapping import named_language, primary_language
from streamjury.intake.readings import Kind
from streamjury.kernels import Array
from streamjury.model import Model, load

DEFAULT_MODELS: dict[Kind, str] = {"tweets": "sentiment-en", "documents": "topics-gov"}
DEFAULT_LANGUAGES: dict[Kind, dict[str, str]] = {"tweets": {"es": "sentiment-es"}, "documents": {}}


class Route(NamedTuple):
    model: Model
    foreign: bool  # the texts are in a language that no model here has learned


def ready(kind: Kind, name: str | Path) -> Model:
    """A model for this kind of message, with its kernels loaded."""
    model = load(name)
    if model.kind != kind:
        raise ModelError(f"{name} labels {model.kind}; name a model for {kind}")
    model.warm_up()
    return model


@dataclass(frozen=True)
class Router:
    """A message goes to the model for its `lang` or, failing that, to the default model."""

    default: Model
    languages: dict[str, Model]

    @classmethod
    def load(
        cls,
        kind: Kind,
        model: str | None = None,
        languages: Mapping[str, str] | None = None,
        ready: Callable[[Kind, str], Model] = ready,
    ) -> "Router":
        """With no model named, the starters serve each language that has one."""
        once = cache(partial(ready, kind))
        default = once(model or DEFAULT_MODELS[kind])
        named = {named_language(tag): name for tag, name in (languages or {}).items()}
        if len(named) < len(languages or {}):
            raise SettingsError(
                "Two models are named for one language. Regions are not told apart."
            )
        starters = {} if model else DEFAULT_LANGUAGES[kind]
        routes = {lang: once(name) for lang, name in (starters | named).items()}
        return cls(default, {default.lang: default} | routes)

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys([self.default, *self.languages.values()]))

    def route(self, readings: Readings) -> dict[Route, Array]:
        """The rows of the texts that take each route."""
        rows, tags = readings.texts.present.nonzero()[0], dict[Route, list[int]]()
        langs = readings.langs[rows]
        for tag in sorted(set(langs.tolist())):
            lang = primary_language(as_tag(tag))
            own = self.languages.get(lang) if lang else self.default
            tags.setdefault(Route(own or self.default, foreign=own is None), []).append(tag)
        if len(tags) == 1:
            return dict.fromkeys(tags, rows)
        return {route: rows[np.isin(langs, own)] for route, own in tags.items()}
