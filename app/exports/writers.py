"""Turns games into the bytes of a file, a batch at a time. Only this module loads pyarrow.

A cell is a whole number, a status or empty. No text of a user's gets in, so none can become a formula.
"""

import io
from typing import Protocol

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv, parquet

from app.exports.schemas import Format
from warroom.core.rows import CYCLE, STATUSES, WON, Games

COLUMNS = (
    "index",
    "status",
    "winner",
    "turns",
    "wars",
    "deepest_war",
    "cycle_start",
    "cycle_length",
    "top_cards",
    "strength",
)
SCHEMA = pa.schema([(name, pa.string() if name == "status" else pa.int64()) for name in COLUMNS])
ROWS_PER_GROUP = 1 << 17

# pyarrow's own allocator keeps tens of megabytes more, for threads that are long gone.
pa.set_memory_pool(pa.system_memory_pool())

# The columns that apply to games of one status only.
_ONLY_IF = {"winner": WON, "cycle_start": CYCLE, "cycle_length": CYCLE}


class Writer(Protocol):
    """What the calls give, in order, is the file."""

    def begin(self) -> bytes: ...

    def write(self, games: Games) -> bytes: ...

    def end(self) -> bytes: ...


class _Csv:
    def begin(self) -> bytes:
        return ",".join(COLUMNS).encode() + b"\r\n"

    def write(self, games: Games) -> bytes:
        sink = io.BytesIO()
        options = csv.WriteOptions(include_header=False, batch_size=4096, quoting_style="none", eol="\r\n")
        csv.write_csv(_as_table(games), sink, options)
        return sink.getvalue()

    def end(self) -> bytes:
        return b""


class _Ndjson:
    def begin(self) -> bytes:
        return b""

    def write(self, games: Games) -> bytes:
        """pyarrow writes no JSON, but it joins whole columns of text, and nothing here needs escaping."""
        table = _as_table(games)
        cells = ",".join(f'"{name}":' + ('"%"' if name == "status" else "%") for name in COLUMNS)
        *before, last = f"{{{cells}}}\n".split("%")
        parts = [
            part
            for text, column in zip(before, table.columns, strict=True)
            for part in (text, column.cast(pa.string()))
        ]
        lines = compute.binary_join_element_wise(
            *parts, last, "", null_handling="replace", null_replacement="null"
        )
        _, offsets, text = lines.buffers()
        return bytes(text[: np.frombuffer(offsets, np.int32)[len(lines)]])

    def end(self) -> bytes:
        return b""


class _Parquet:
    """Row groups have one size however the batches fall, so the same rows give the same file."""

    def __init__(self) -> None:
        self._sink = io.BytesIO()
        self._file = parquet.ParquetWriter(
            self._sink,
            SCHEMA,
            use_dictionary=list(COLUMNS[1:]),
            column_encoding={"index": "DELTA_BINARY_PACKED"},
        )
        self._waiting = SCHEMA.empty_table()

    def begin(self) -> bytes:
        return self._written()

    def write(self, games: Games) -> bytes:
        self._waiting = pa.concat_tables([self._waiting, pa.table(_as_table(games))])
        while len(self._waiting) >= ROWS_PER_GROUP:
            self._write_group()
        return self._written()

    def end(self) -> bytes:
        if len(self._waiting):
            self._write_group()
        self._file.close()
        return self._written()

    def _write_group(self) -> None:
        self._file.write_table(self._waiting[:ROWS_PER_GROUP].combine_chunks())
        self._waiting = self._waiting[ROWS_PER_GROUP:]

    def _written(self) -> bytes:
        """pyarrow counts its own place in the file, so the sink may be emptied."""
        data = self._sink.getvalue()
        self._sink.seek(0)
        self._sink.truncate()
        return data


def open_writer(format: Format) -> Writer:
    writers: dict[Format, type[Writer]] = {"csv": _Csv, "ndjson": _Ndjson, "parquet": _Parquet}
    return writers[format]()


def _as_table(games: Games) -> pa.RecordBatch:
    rows, status = games.rows, games.rows["status"]
    columns = [
        np.arange(games.start, games.start + len(rows)),
        pa.array(STATUSES).take(status),
        *(
            pa.array(rows[name], mask=status != _ONLY_IF[name] if name in _ONLY_IF else None)
            for name in COLUMNS[2:]
        ),
    ]
    return pa.record_batch(columns, schema=SCHEMA)
