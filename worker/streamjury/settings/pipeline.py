"""The settings of one pipeline."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from streamjury.intake import Fields, IntakeOptions, Limits
from streamjury.intake.readings import Kind
from streamjury.settings.table import Table


def check_name(name: str) -> str:
    """Kafka's rule for the name of a topic."""
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name) or name in (".", ".."):
        raise ValueError("a name is 1 to 249 letters, digits, dots, dashes and underscores")
    return name


Name = Annotated[str, AfterValidator(check_name)]
Delivery = Literal["at-least-once", "exactly-once"]


class Pipeline(Table):
    """One input topic, the model that labels it, and where the outcomes go."""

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
    languages: dict[str, str] = Field(default_factory=dict)
    input_format: Literal["plain", "registry"] = "plain"
    output_format: Literal["json", "avro", "json-schema"] = "json"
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
    def topics(self) -> list[str]:
        return [topic for topic in (self.input, *self.written, self.feedback) if topic]

    @property
    def replayed(self) -> str:
        """The topic that records which dead letters were replayed."""
        return f"{self.dead_letters}.replayed"

    @property
    def is_framed(self) -> bool:
        return (self.input_format, self.output_format) != ("plain", "json")

    @property
    def intake(self) -> IntakeOptions:
        return IntakeOptions(self.fields, self.roots, self.limits, self.ocr_languages)

    @model_validator(mode="after")
    def _topics_differ(self) -> Self:
        if twice := [topic for topic in self.topics if self.topics.count(topic) > 1]:
            raise ValueError(f"its topics must all differ, and {twice[0]} is named twice")
        return self
