"""Games as Arrow columns, with words for statuses and nulls where a figure does not apply."""

import json
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial

import pyarrow as pa

from warroom.batch.chunks import in_chunks
from warroom.batch.search import ALL_COLUMNS, DEAL_COLUMNS, Findings, Found, Search, written_deals
from warroom.batch.sequence import GameSequence
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.setup.model import Setup

_MOST_ROWS = 1 << 15
_MOST_CARDS = 1 << 19


def schema_of(columns: Sequence[str], setup: Setup | None = None) -> pa.Schema:
    """Give the columns' types. A `setup` goes into the metadata, which a Parquet file keeps."""
    texts = {name for name in columns if name in DEAL_COLUMNS or ALL_COLUMNS[name].words}
    metadata = setup and {"setup": json.dumps(setup.to_json())}
    return pa.schema([(name, pa.string() if name in texts else pa.int64()) for name in columns], metadata)


def to_batch(
    sequence: GameSequence, found: Found, columns: Sequence[str], *, pause: Pause = never_pause
) -> pa.RecordBatch:
    return pa.record_batch(
        [_column(sequence, found, name, pause) for name in columns], schema=schema_of(columns)
    )


def slices_of(sequence: GameSequence, found: Found, columns: Sequence[str]) -> Iterator[Found]:
    """Cut found games into parts whose text stays small, even with a large `deal` in each row."""
    size = most_rows(sequence, columns)
    return (found.pick(slice(first, first + size)) for first in range(0, len(found.indexes), size))


def most_rows(sequence: GameSequence, columns: Sequence[str]) -> int:
    """Give the number of rows that it is safe to hold as text at once."""
    return min(_MOST_ROWS, _MOST_CARDS // sequence.setup.dealt) if DEAL_COLUMNS & {*columns} else _MOST_ROWS


def find_batches(
    sequence: GameSequence, indexes: range, search: Search, *, threads: int, show: Callable[[int], None]
) -> Generator[pa.RecordBatch]:
    """Search these games on threads, and yield rows as they are found. `show` hears how many are done."""
    chunks = in_chunks(
        partial(search.find, sequence), indexes, first_size=sequence.first_chunk(), threads=threads
    )
    findings = Findings(search)
    with closing(chunks):
        for stop, part in chunks:
            show(stop - indexes.start)
            for rows in slices_of(sequence, findings.add(part), search.columns):
                yield to_batch(sequence, rows, search.columns)
            if findings.are_enough:
                return
    for rows in slices_of(sequence, findings.best, search.columns):
        yield to_batch(sequence, search.complete(sequence, rows), search.columns)


def _column(sequence: GameSequence, found: Found, name: str, pause: Pause) -> pa.Array:
    if name == "deal":
        return pa.array(list(written_deals(sequence, found.indexes, pause=pause)), pa.string())
    cells = pa.array(found.cells(name), pa.string() if name == "cycle" else None, mask=found.nulls(name))
    words = ALL_COLUMNS[name].words
    return pa.array(words).take(cells) if words else cells
