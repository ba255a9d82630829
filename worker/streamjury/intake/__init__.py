"""Bytes to text: tweet payloads, document formats and their limits."""

from streamjury.errors import SettingsError
from streamjury.intake.options import Fields, IntakeOptions, Limits
from streamjury.intake.readings import Kind, Reader

__all__ = ["Fields", "IntakeOptions", "Limits", "open_reader"]


def open_reader(kind: Kind, options: IntakeOptions = IntakeOptions()) -> Reader:  # noqa: B008
    """A reader for one kind of message. Close it when done, as it may start child processes."""
    # Imported here, so that a worker for tweets loads no document parser.
    if kind == "tweets":
        from streamjury.intake.tweets import TweetReader

        return TweetReader(options)
    if kind == "documents":
        from streamjury.intake.documents import DocumentReader

        return DocumentReader(options)
    raise SettingsError(f"There is no kind {kind!r}. Use 'tweets' or 'documents'.")
