"""Where settings come from: a TOML file, then STREAMJURY_* variables, then flags."""

import logging
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as VariableError
from pydantic_settings.sources import InitSettingsSource

from streamjury.errors import SettingsError
from streamjury.settings.worker import DEFAULT_PIPELINES, Settings

log = logging.getLogger(__name__)

PREFIX = "STREAMJURY_"


def default_settings(brokers: str) -> Settings:
    """Both default pipelines, whatever the environment says."""
    return Settings.model_validate({"brokers": brokers, "pipelines": DEFAULT_PIPELINES})


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Flags that are None were not given. A file that names pipelines replaces the default two."""
    written = {"pipelines": DEFAULT_PIPELINES} | (_read(file) if file else {})

    class Layered(BaseSettings, Settings):
        model_config = SettingsConfigDict(env_prefix=PREFIX, env_nested_delimiter="__")

        @classmethod
        def settings_customise_sources(
            cls, settings_cls: type[BaseSettings], *_: Any, **sources: Any
        ) -> tuple[PydanticBaseSettingsSource, ...]:
            from_file = InitSettingsSource(settings_cls, written)
            return sources["init_settings"], sources["env_settings"], from_file

    try:
        layered = Layered(**{name: flag for name, flag in flags.items() if flag is not None})
        # A class made in a function cannot be handed to another process.
        return Settings.model_construct(**dict(layered))
    except ValidationError as error:
        faults = "; ".join(map(_fault, error.errors()))
        places = f"{file}, the" if file else "the"
        raise SettingsError(f"{faults}. Check {places} {PREFIX}* variables and flags.") from None
    except VariableError as error:
        raise SettingsError(f"{error}. A list or table in a {PREFIX}* variable is JSON.") from None


def warn_of_unknown_variables() -> None:
    """A warning and no more: Kubernetes makes such names for a service called streamjury."""
    for name in unknown_variables():
        log.warning("The variable %s is no setting, and is ignored", name)


def unknown_variables() -> list[str]:
    known = {PREFIX + name.upper() for name in Settings.model_fields}
    ours = (name for name in os.environ if name.upper().startswith(PREFIX))
    return sorted(name for name in ours if name.upper().partition("__")[0] not in known)


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SettingsError(f"Cannot read the settings in {file}: {error}.") from None


def _fault(error: Any) -> str:
    """Names the key and never the value, which may be a secret."""
    key = ".".join(map(str, error["loc"]))
    if error["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"There is no setting {key}"
    where = f"Setting {key}" if key else "Settings"
    return f"{where}: {error['msg'].removeprefix('Value error, ')}"
