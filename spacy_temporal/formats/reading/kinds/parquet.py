"""Read .parquet: a document for each row, a few rows at a time."""

from collections.abc import Iterator

from ....errors import TemporalError
from ..fields import as_json_values, make_record
from ..records import Fault, Options, Record
from ..sources import Source

_ROWS_AT_ONCE = 64


def read_parquet(source: Source, options: Options) -> Iterator[Record | Fault]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise TemporalError("Parquet needs pyarrow. Run: pip install pyarrow") from error
    with source.open() as file:
        batches = ParquetFile(file).iter_batches(_ROWS_AT_ONCE)
        rows = (row for batch in batches for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            where = f"{source.label}:{number}"
            try:
                yield make_record(as_json_values(row), where, options)
            except TemporalError as error:
                yield Fault(where, str(error))
