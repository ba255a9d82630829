"""The XML of the TASS workshop's corpora. The label is the polarity of the whole tweet."""

from collections.abc import Iterator
from pathlib import Path

from streamjury.errors import DataError
from streamjury.intake.lines import open_bytes
from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.rows import Rows, from_cells

_PATHS = {
    "id": "*[local-name()='tweetid']",
    "user": "*[local-name()='user']",
    "text": "*[local-name()='content']",
    "date": "*[local-name()='date']",
    "lang": "*[local-name()='lang']",
    "label": "*/*[local-name()='polarity'][not(*[local-name()='entity'])]/*[local-name()='value']",
}


def read(path: Path, columns: Columns) -> Iterator[Rows]:
    return from_cells(list(_PATHS), _tweets(path), "line")


def _tweets(path: Path) -> Iterator[tuple[int, list[str]]]:
    from lxml import etree

    finders, tweet = [etree.XPath(f"string({where})") for where in _PATHS.values()], None
    with open_bytes(path) as file:
        try:
            for _, tweet in etree.iterparse(file, tag="{*}tweet", resolve_entities=False):
                yield tweet.sourceline, [str(find(tweet)).strip() for find in finders]
                tweet.clear()
                while tweet.getprevious() is not None and tweet.getparent() is not None:
                    del tweet.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise DataError(f"{path} is not well-formed XML: {error.msg}") from error
    if tweet is None:
        raise DataError(f"{path} has no <tweet>; the only XML that is read as a table is TASS's")
