"""Fetches what an envelope refers to, from under the allowed roots and nowhere else."""

from collections.abc import Sequence

from streamjury.intake.references.faults import forbidden
from streamjury.intake.references.folder import Folder, local_path
from streamjury.intake.references.store import Store


class References:
    def __init__(self, roots: Sequence[str], limit: int) -> None:
        self._limit = limit
        self._folders = [Folder(root) for root in roots if local_path(root) is not None]
        self._stores = [Store(root) for root in roots if local_path(root) is None]

    def fetch(self, reference: str) -> bytes:
        for root in self._stores if local_path(reference) is None else self._folders:
            if (content := root.fetch(reference, self._limit)) is not None:
                return content
        raise forbidden(reference, "is under no allowed root. List its folder or bucket in roots")
