"""The settings of a worker, which the commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import Field, SecretStr, ValidationInfo, field_validator

from streamjury.errors import SettingsError
from streamjury.intake.readings import Kind
from streamjury.settings.pipeline import Delivery, Pipeline
from streamjury.settings.security import Registry, Sasl, Tls
from streamjury.settings.table import Table

DEFAULT_PIPELINES: dict[str, dict[str, Any]] = {kind: {} for kind in get_args(Kind)}


class Settings(Table):
    SECRETS = ("token",)

    brokers: str = "localhost:9092"
    tls: Tls = Tls()
    sasl: Sasl | None = None
    registry: Registry | None = None
    metrics_host: str = Field("127.0.0.1", min_length=1)
    metrics_port: int = Field(9464, ge=0, le=65535)
    token: SecretStr | None = Field(None, min_length=16)
    token_file: Path | None = None
    requests_per_second: int = Field(5000, gt=0)
    workers: int = Field(1, gt=0)
    delivery: Delivery = "at-least-once"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] = "text"
    partitions: int = Field(4, gt=0)
    session_seconds: float = Field(10, ge=1)
    drain_seconds: float = Field(20, gt=0)
    stall_seconds: float = Field(300, gt=0)
    pipelines: dict[str, Pipeline] = Field(min_length=1)

    @property
    def uses_tls(self) -> bool:
        """Unless the operator says otherwise, any setting of TLS or SASL turns it on."""
        implied = self.sasl is not None or self.tls != Tls()
        return implied if self.tls.enabled is None else self.tls.enabled

    def only(self, names: Iterable[str] | None) -> Self:
        """With the pipelines named, or with all if none is."""
        for name in set(names or ()) - self.pipelines.keys():
            known = ", ".join(self.pipelines)
            raise SettingsError(f"There is no pipeline {name}. Choose from: {known}.")
        chosen = {name: self.pipelines[name] for name in names or self.pipelines}
        return self.model_copy(update={"pipelines": chosen})

    @field_validator("brokers")
    @classmethod
    def _addresses(cls, brokers: str) -> str:
        addresses = [address.strip() for address in brokers.split(",")]
        for host, _, port in (address.rpartition(":") for address in addresses):
            if not (host and not set(host) & set("/@") and port.isdecimal() and int(port) < 65536):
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

    @field_validator("pipelines")
    @classmethod
    def _have_a_registry(
        cls, pipelines: dict[str, Pipeline], info: ValidationInfo
    ) -> dict[str, Pipeline]:
        for name, pipeline in pipelines.items():
            # A registry that is wrong is not in the data, and has an error of its own.
            if pipeline.is_framed and info.data.get("registry", True) is None:
                raise ValueError(f"the format of {name} needs a registry, so set registry.url")
        return pipelines


def _defaults(name: str) -> dict[str, str]:
    topics = {"input": f"{name}.raw", "output": f"{name}.labeled", "dead_letters": f"{name}.dead"}
    return topics | {"kind": name} if name in DEFAULT_PIPELINES else topics
