"""What a request to /classify asks for."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError, model_validator

from streamjury.intake.json_values import parse
from streamjury.intake.options import MIB, Limits
from streamjury.intake.readings import Kind
from streamjury.observe.replies import Rejection

BODY_BYTES = 32 * MIB
TEXTS = 100_000
_USAGE = (
    'Send {"text": "..."} or {"texts": ["...", "..."]}, '
    "or post a file or a message as it is to /classify/PIPELINE."
)


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pipeline: str | None = None
    explain: bool | None = None


class Question(Options):
    # pydantic's own `str` refuses half an emoji, which real texts have.
    text: SkipValidation[str | None] = None
    texts: SkipValidation[list[str] | None] = None
    id: str | int | None = None
    lang: str | None = Field(None, max_length=64)

    @model_validator(mode="after")
    def _holds_texts(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError("There must be either `text` or `texts`")
        if self.texts is not None and self.id is not None:
            raise ValueError("`id` goes with `text`, and not with `texts`")
        if type(self.batch) is list and len(self.batch) > TEXTS:
            raise Rejection(413, "too_large", f"There are over {TEXTS:,} texts. Split them.")
        if type(self.batch) is not list or set(map(type, self.batch)) - {str}:
            raise ValueError("`text` must be a string, and `texts` a list of strings")
        return self

    @property
    def batch(self) -> Any:
        return self.texts if self.text is None else [self.text]


def message_bytes(kind: Kind, limits: Limits) -> int:
    return limits.tweet_bytes if kind == "tweets" else limits.document_bytes


def read_options(query: Mapping[str, str]) -> Options:
    try:
        return Options.model_validate(query)
    except ValidationError as error:
        raise _bad(_fault(error)) from None


def read_question(body: bytes, query: Mapping[str, str]) -> Question:
    try:
        fields = parse(body)
    except (ValueError, RecursionError):
        raise _bad("The body is not JSON") from None
    if not isinstance(fields, dict):
        raise _bad("The body is not a JSON object")
    if len(fields) > len(Question.model_fields):
        raise _bad("The body has too many fields")
    try:
        return Question.model_validate({**query, **fields})
    except ValidationError as error:
        raise _bad(_fault(error)) from None


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "extra_forbidden":
        return f"There is no field {first['loc'][0]!r:.60}"
    problem = first["msg"].removeprefix("Value error, ")
    return f"The field {first['loc'][0]!r:.60}: {problem}" if first["loc"] else problem


def _bad(problem: str) -> Rejection:
    return Rejection(400, "bad_request", f"{problem}. {_USAGE}")
