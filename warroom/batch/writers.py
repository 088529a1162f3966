"""Turns rows into the bytes of a file, a batch at a time. This loads pyarrow.

A cell is a whole number, one of our words, a deal or empty. None needs quoting, or can become a formula.
"""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv, parquet

from warroom.batch.search import DEAL_COLUMNS
from warroom.results.simulations import FileFormat

ROWS_PER_GROUP = 1 << 17
ROWS_PER_GROUP_OF_DEALS = 1 << 10

# pyarrow's own allocator keeps tens of megabytes more, for threads that are long gone.
pa.set_memory_pool(pa.system_memory_pool())


class Writer(Protocol):
    """Writes rows in one format. The bytes that its calls return, joined in order, are the file."""

    def begin(self) -> bytes: ...

    def write(self, batch: pa.RecordBatch) -> bytes: ...

    def end(self) -> bytes: ...


@dataclass
class _Csv:
    schema: pa.Schema

    def begin(self) -> bytes:
        return ",".join(self.schema.names).encode() + b"\r\n"

    def write(self, batch: pa.RecordBatch) -> bytes:
        sink = io.BytesIO()
        options = csv.WriteOptions(include_header=False, batch_size=4096, quoting_style="none", eol="\r\n")
        csv.write_csv(batch, sink, options)
        if batch.num_columns == 1:  # readers skip a blank line, so a lone empty cell needs its quotes
            return re.sub(rb"(?m)^(?=\r$)", b'""', sink.getvalue())
        return sink.getvalue()

    def end(self) -> bytes:
        return b""


@dataclass
class _Ndjson:
    schema: pa.Schema

    def begin(self) -> bytes:
        return b""

    def write(self, batch: pa.RecordBatch) -> bytes:
        """pyarrow writes no JSON, but it joins whole columns of text, and nothing here needs escaping."""
        *before, last = ("{" + ",".join(f'"{name}":%' for name in self.schema.names) + "}\n").split("%")
        parts = [
            part
            for text, column in zip(before, batch.columns, strict=True)
            for part in (text, _as_json(column))
        ]
        lines = compute.binary_join_element_wise(
            *parts, last, "", null_handling="replace", null_replacement="null"
        )
        _, offsets, text = lines.buffers()
        return bytes(text[: np.frombuffer(offsets, np.int32)[len(lines)]])

    def end(self) -> bytes:
        return b""


def _as_json(column: pa.Array) -> pa.Array:
    if column.type == pa.string():
        return compute.binary_join_element_wise('"', column, '"', "")
    return column.cast(pa.string())


class _Parquet:
    """Writes Parquet. Row groups have one size however the batches fall, so the same rows give one file."""

    def __init__(self, schema: pa.Schema) -> None:
        self._sink = io.BytesIO()
        self._file = parquet.ParquetWriter(
            self._sink,
            schema,
            use_dictionary=[name for name in schema.names if name not in ("index", "deal")],
            column_encoding={"index": "DELTA_BINARY_PACKED"} if "index" in schema.names else None,
        )
        self._waiting = schema.empty_table()
        self._group = ROWS_PER_GROUP_OF_DEALS if DEAL_COLUMNS & {*schema.names} else ROWS_PER_GROUP

    def begin(self) -> bytes:
        return self._written()

    def write(self, batch: pa.RecordBatch) -> bytes:
        self._waiting = pa.concat_tables([self._waiting, pa.table(batch)])
        while len(self._waiting) >= self._group:
            self._write_group()
        return self._written()

    def end(self) -> bytes:
        if len(self._waiting):
            self._write_group()
        self._file.close()
        return self._written()

    def _write_group(self) -> None:
        self._file.write_table(self._waiting[: self._group].combine_chunks())
        self._waiting = self._waiting[self._group :]

    def _written(self) -> bytes:
        """Take the bytes written so far.

        pyarrow counts its own place in the file, so the sink may be emptied.
        """
        data = self._sink.getvalue()
        self._sink.seek(0)
        self._sink.truncate()
        return data


def open_writer(format: FileFormat, schema: pa.Schema) -> Writer:
    writers: dict[FileFormat, Callable[[pa.Schema], Writer]] = {
        "csv": _Csv,
        "ndjson": _Ndjson,
        "parquet": _Parquet,
    }
    return writers[format](schema)
