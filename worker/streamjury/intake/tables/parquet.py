"""Parquet, a few pages at a time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from streamjury.errors import DataError, needing_extra
from streamjury.intake.options import MIB
from streamjury.intake.tables.columns import Columns
from streamjury.intake.tables.rows import BATCH_BYTES, BATCH_ROWS, Rows
from streamjury.intake.tables.text_lines import LONGEST_LINE


def read(path: Path, columns: Columns) -> Iterator[Rows]:
    with needing_extra("parquet", f"reading {path}"):
        from pyarrow import ArrowException, parquet

    try:
        with path.open("rb") as opened:
            file, first = parquet.ParquetFile(opened, buffer_size=MIB, pre_buffer=False), 1
            for group in range(file.num_row_groups):
                size = _batch_size(path, file.metadata.row_group(group))
                for batch in file.iter_batches(size, [group], use_threads=False):
                    numbers = range(first, first + len(batch))
                    yield Rows(batch.schema.names, partial(_cells, path, batch), numbers, "row")
                    first = numbers.stop
    except (ArrowException, OSError, ValueError) as error:
        raise DataError(f"{path} is damaged or cut short: {error}") from error


def _batch_size(path: Path, group: Any) -> int:
    row_bytes = 1 + group.total_byte_size // max(group.num_rows, 1)
    if row_bytes > LONGEST_LINE:
        raise DataError(f"{path} unpacks to over {LONGEST_LINE // MIB} MiB a row; drop a column")
    return max(1, min(BATCH_ROWS, BATCH_BYTES // row_bytes))


def _cells(path: Path, batch: Any, at: int) -> list[Any]:
    column = batch.column(at)
    try:
        # Python's own times stop at microseconds, and those of pandas do not.
        return (column.cast("string") if "[ns" in str(column.type)[:13] else column).to_pylist()
    except (ValueError, OverflowError) as error:
        name = batch.schema.names[at]
        raise DataError(f"{path}: cannot read the column {name!r}: {error}") from error
