"""What every table of settings shares."""

from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, model_validator


class Table(BaseModel):
    """Each of its `SECRETS` is given as it is, or as the path of a file under `NAME_file`."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    SECRETS: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _read_secrets(cls, table: Any) -> Any:
        for name in cls.SECRETS if isinstance(table, dict) else ():
            key = f"{name}_file"
            if isinstance(table.get(key), str | Path):
                if table.get(name) is not None:
                    raise ValueError(f"give {name} or {key}, not both")
                table = table | {name: read_secret(key, Path(table[key])), key: None}
        return table


def read_secret(key: str, file: Path) -> str:
    """A fault names the key and not the path, where someone may have put the secret itself."""
    try:
        return file.read_text(encoding="utf-8-sig").removesuffix("\n")
    except OSError as error:
        raise ValueError(f"cannot read {key}: {error.strerror}") from None
    except UnicodeError:
        raise ValueError(f"cannot read {key}: it is not UTF-8") from None
