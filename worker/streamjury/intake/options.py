"""What an operator can tell intake."""

from dataclasses import dataclass

from streamjury.errors import SettingsError

MIB = 1 << 20


@dataclass(frozen=True)
class Fields:
    """Where a JSON message holds things, as dotted paths such as `post.body` or `langs.0`."""

    text: str = "text"
    id: str = "id"
    lang: str = "lang"
    keep: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(self.keep, str):
            raise SettingsError(f"fields.keep is a list of paths: write [{self.keep!r}].")
        if not all([self.text, self.id, self.lang, *self.keep]):
            raise SettingsError("A path in fields is empty. Name a field, such as post.body.")


@dataclass(frozen=True)
class Limits:
    """Past `characters` or `ocr_pages` a document is sampled. Past the others it is refused."""

    tweet_bytes: int = MIB
    document_bytes: int = 64 * MIB
    unpacked_bytes: int = 64 * MIB
    characters: int = 200_000
    depth: int = 200
    pages: int = 10_000
    ocr_pages: int = 4
    seconds: float = 30.0
    memory_bytes: int = 2048 * MIB
    processes: int = 2

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (value > 0 or (name == "ocr_pages" and value == 0)):
                raise SettingsError(f"limits.{name} is {value}. Set it above 0.")


@dataclass(frozen=True)
class IntakeOptions:
    """`roots` are the folders and store URLs that an envelope may refer into."""

    fields: Fields = Fields()
    roots: tuple[str, ...] = ()
    limits: Limits = Limits()
    ocr_languages: str = "eng"

    def __post_init__(self) -> None:
        if isinstance(self.roots, str):
            raise SettingsError(f"roots is a list: write [{self.roots!r}].")
