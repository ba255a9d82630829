"""The settings of the worker and the Kafka commands."""

from streamjury.settings.loading import (
    PREFIX,
    default_settings,
    load_settings,
    unknown_variables,
    warn_of_unknown_variables,
)
from streamjury.settings.pipeline import Pipeline, check_name
from streamjury.settings.security import Certificates, Registry, Sasl, Tls, reveal
from streamjury.settings.table import read_secret
from streamjury.settings.worker import DEFAULT_PIPELINES, Settings

__all__ = [
    "DEFAULT_PIPELINES",
    "PREFIX",
    "Certificates",
    "Pipeline",
    "Registry",
    "Sasl",
    "Settings",
    "Tls",
    "check_name",
    "default_settings",
    "load_settings",
    "read_secret",
    "reveal",
    "unknown_variables",
    "warn_of_unknown_variables",
]
