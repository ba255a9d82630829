"""Classes by their member's name: the built-in ones, and those of installed packages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Generic, TypeVar

from streamjury.errors import ModelError

Base = TypeVar("Base")

# A member's name starts the names of its files, beside those that every model has.
_FIT_NAME = re.compile(r"(?!(vocabulary|fingerprints|manifest|.*-combiner)$)[a-z0-9_-]+")


@dataclass(frozen=True)
class Registry(Generic[Base]):
    group: str  # of entry points
    built_in: Mapping[str, str]
    base: type

    def names(self) -> list[str]:
        return list({**self.built_in, **self._installed()})

    def load(self, name: str) -> type[Base]:
        """No package can take the place of a built-in member."""
        if name in self.built_in:
            return resolve_name(self.built_in[name])
        path = self._installed().get(name)
        if path is None:
            raise ModelError(
                f"the member {name!r} is not installed; install the package that has it among "
                f"its {self.group} entry points, or upgrade streamjury"
            )
        where = f"the entry point {name} = {path} in {self.group}"
        if not _FIT_NAME.fullmatch(name):
            raise ModelError(f"{where} needs a name of its own, made of a-z, 0-9, - and _")
        try:
            found = resolve_name(path)
        except (ImportError, AttributeError) as error:
            raise ModelError(f"{where} cannot be loaded ({error}); mend its package") from error
        if self.base not in getattr(found, "__mro__", ()):
            raise ModelError(f"{where} must name a subclass of {self.base.__name__}")
        return found

    def _installed(self) -> dict[str, str]:
        """Reads the metadata of every installed package, so built-in members never ask."""
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=self.group)}
