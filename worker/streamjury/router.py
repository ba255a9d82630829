"""Which model labels which message."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from streamjury.errors import ModelError, SettingsError
from streamjury.intake.mapping import named_language
from streamjury.intake.readings import Content, Kind, Reading
from streamjury.model import Model, load

DEFAULT_MODELS: dict[Kind, str] = {"tweets": "sentiment-en", "documents": "topics-gov"}
_DEFAULT_LANGUAGES: dict[Kind, dict[str, str]] = {"tweets": {"es": "sentiment-es"}, "documents": {}}


class Route(NamedTuple):
    model: Model
    foreign: bool  # the texts are in a language that no model here has learned


@dataclass(frozen=True)
class Router:
    """A message goes to the model for its `lang` or, failing that, to the default model."""

    default: Model
    languages: dict[str, Model]

    @classmethod
    def load(
        cls, kind: Kind, model: str | None = None, languages: Mapping[str, str] | None = None
    ) -> "Router":
        """With no model named, the starters serve each language that has one."""

        @cache
        def ready(name: str) -> Model:
            loaded = load(name)
            if loaded.kind != kind:
                raise ModelError(f"{name} labels {loaded.kind}; name a model for {kind}")
            loaded.warm_up()
            return loaded

        default = ready(model or DEFAULT_MODELS[kind])
        named = {named_language(tag): name for tag, name in (languages or {}).items()}
        if len(named) < len(languages or {}):
            raise SettingsError(
                "Two models are named for one language. Regions are not told apart."
            )
        starters = {} if model else _DEFAULT_LANGUAGES[kind]
        routes = {lang: ready(name) for lang, name in (starters | named).items()}
        return cls(default, {default.lang: default} | routes)

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys([self.default, *self.languages.values()]))

    def route(self, readings: Sequence[Reading]) -> dict[Route, list[int]]:
        """The positions of the texts that take each route."""
        by_lang: dict[str | None, list[int]] = defaultdict(list)
        for row, reading in enumerate(readings):
            if type(reading) is Content:
                by_lang[reading.lang].append(row)
        routes: dict[Route, list[int]] = defaultdict(list)
        for lang, rows in by_lang.items():
            own = self.languages.get(lang) if lang else self.default
            routes[Route(own or self.default, foreign=own is None)] += rows
        return routes
