"""A root in an object store."""

import re
from urllib.parse import unquote

from streamjury.errors import SettingsError
from streamjury.intake.guards import check_size
from streamjury.intake.readings import Refusal
from streamjury.intake.references.faults import down, forbidden, missing

# Only stores of plain keys. Over HTTP, FTP or SSH a redirect or a link could lead anywhere.
_STORES = ("s3", "s3a", "gs", "gcs", "az", "abfs", "abfss", "oss", "oci", "memory")
# What fsspec or a store would take for a chain of URLs, a query, or a step up.
_NOT_A_KEY = re.compile(r"::|[\\?\0-\x1f]|(?:^|/)\.{0,2}(?:/|$)")
_LONGEST_KEY = 1024


class Store:
    def __init__(self, root: str) -> None:
        import fsspec

        protocol, _, path = root.partition("://")
        if protocol not in _STORES or _NOT_A_KEY.search(path.rstrip("/")):
            raise SettingsError(
                f"The root {root!r} is not a folder or a bucket. Give a full path, or a URL "
                f"such as s3://bucket/inbox. The schemes are {', '.join(_STORES)}."
            )
        self._prefix = root.rstrip("/") + "/"
        try:
            fsspec.get_filesystem_class(protocol)
        except (ImportError, ValueError) as error:
            raise SettingsError(f"The root {root!r} needs a driver: {error}.") from error

    def fetch(self, reference: str, limit: int) -> bytes | None:
        """None if the reference is not under this root."""
        import fsspec

        key = reference.removeprefix(self._prefix)
        if key == reference or len(key.encode()) > _LONGEST_KEY or _NOT_A_KEY.search(unquote(key)):
            return None
        try:
            # A cached listing would hide an object that has just arrived.
            store, root = fsspec.url_to_fs(self._prefix, use_listings_cache=False)
            # Unlike fsspec.open and cat, these calls expand no pattern.
            path = f"{root.rstrip('/')}/{key}"
            try:
                about = store.info(path)
                if about["type"] != "file":
                    raise FileNotFoundError(path)
                check_size(about["size"], limit, "document_bytes")
                return store.cat_file(path, start=0, end=about["size"]) if about["size"] else b""
            except FileNotFoundError:
                raise missing(reference) from None
            except PermissionError:
                # If the root is shut too, the credentials are at fault and not this message.
                store.ls(root)
                raise forbidden(reference, "cannot be read. Check its permissions") from None
        except Refusal:
            raise
        except Exception as error:
            raise down(self._prefix, error) from error
