"""The worker's settings: a TOML file, then STREAMJURY_* variables, then flags."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as VariableError
from pydantic_settings.sources import InitSettingsSource

from streamjury.errors import SettingsError
from streamjury.intake import Fields, IntakeOptions, Limits
from streamjury.intake.readings import Kind

PREFIX = "STREAMJURY_"
DEFAULT_PIPELINES: dict[str, dict[str, Any]] = {kind: {} for kind in get_args(Kind)}

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]+$", max_length=249)]
Delivery = Literal["at-least-once", "exactly-once"]


class Pipeline(BaseModel):
    """One input topic, the model that labels it, and where the outcomes go."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Name
    kind: Kind
    input: Name
    output: Name
    dead_letters: Name
    review: Name | None = None
    feedback: Name | None = None
    delivery: Delivery | None = None
    model: str | None = None
    shadow: str | None = None
    shadow_share: float = Field(0.05, gt=0, le=1)
    languages: dict[str, str] = {}
    explain: bool = False
    forward_deletes: bool = False
    fields: Fields = Fields()
    roots: tuple[str, ...] = ()
    limits: Limits = Limits()
    ocr_languages: str = IntakeOptions.ocr_languages

    @property
    def group(self) -> str:
        return f"streamjury.{self.name}"

    @property
    def written(self) -> list[str]:
        """The topics that outcomes go to."""
        return [topic for topic in (self.output, self.dead_letters, self.review) if topic]

    @property
    def intake(self) -> IntakeOptions:
        return IntakeOptions(self.fields, self.roots, self.limits, self.ocr_languages)

    @model_validator(mode="after")
    def _topics_differ(self) -> Self:
        if len({self.input, self.output, self.dead_letters}) < 3:
            raise ValueError("input, output and dead_letters must be three different topics")
        return self


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    brokers: str = "localhost:9092"
    metrics_host: str = Field("127.0.0.1", min_length=1)
    metrics_port: int = Field(9464, ge=0, le=65535)
    token: SecretStr | None = Field(None, min_length=16)
    workers: int = Field(1, gt=0)
    delivery: Delivery = "at-least-once"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    partitions: int = Field(4, gt=0)
    session_seconds: float = Field(10, ge=1)
    drain_seconds: float = Field(20, gt=0)
    stall_seconds: float = Field(300, gt=0)
    pipelines: dict[str, Pipeline] = Field(min_length=1)

    @field_validator("brokers")
    @classmethod
    def _addresses(cls, brokers: str) -> str:
        addresses = [address.strip() for address in brokers.split(",")]
        for host, _, port in (address.rpartition(":") for address in addresses):
            if not (host and "/" not in host and port.isdecimal() and int(port) < 65536):
                raise ValueError("write host:port, with commas between several")
        return ",".join(addresses)

    @field_validator("pipelines", mode="before")
    @classmethod
    def _named(cls, tables: Any) -> Any:
        if not isinstance(tables, dict):
            return tables
        return {
            name: _defaults(name) | table | {"name": name} if isinstance(table, dict) else table
            for name, table in tables.items()
        }


def _defaults(name: str) -> dict[str, str]:
    topics = {"input": f"{name}.raw", "output": f"{name}.labeled", "dead_letters": f"{name}.dead"}
    return topics | {"kind": name} if name in DEFAULT_PIPELINES else topics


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
        return Layered(**{name: flag for name, flag in flags.items() if flag is not None})
    except ValidationError as error:
        faults = "; ".join(map(_fault, error.errors()))
        places = f"{file}, the" if file else "the"
        raise SettingsError(f"{faults}. Check {places} {PREFIX}* variables and flags.") from None
    except VariableError as error:
        raise SettingsError(f"{error}. A list or table in a {PREFIX}* variable is JSON.") from None


def unknown_variables() -> list[str]:
    """Worth a warning and no more: Kubernetes makes such names for a service called streamjury."""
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
    return f"Setting {key}: {error['msg'].removeprefix('Value error, ')}"
