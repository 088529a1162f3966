"""Keyset pagination, newest first. A page starts below an id, so its cost does not grow with the table."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute

from app.database import ID_PATTERN, Database
from warroom.results.base import Output

Item = TypeVar("Item", bound=BaseModel)
Shown = TypeVar("Shown")

MAX_PAGE_BYTES = 4 * 2**20
Limit = Annotated[
    int, Field(ge=1, le=1000, description="The most items to give. Huge items come fewer to a page.")
]


class Paging(BaseModel):
    limit: Limit = 100
    cursor: str | None = Field(None, pattern=ID_PATTERN, description="The `next` of the page before.")


class Page(Output, Generic[Item]):
    items: list[Item] = Field(description="This page.")
    next: str | None = Field(description="The `cursor` of the next page, or null on the last.")


def read_page(
    db: Database,
    query: Select[Any],
    *,
    by: InstrumentedAttribute[str],
    paging: Paging,
    show: Callable[[Any], Item],
) -> Page[Item]:
    items, cursor = read_items(
        db, query, by=by, paging=paging, show=show, size=lambda item: len(item.model_dump_json())
    )
    return Page(items=items, next=cursor)


def read_items(
    db: Database,
    query: Select[Any],
    *,
    by: InstrumentedAttribute[str],
    paging: Paging,
    show: Callable[[Any], Shown],
    size: Callable[[Shown], int],
    rows_at_once: int = 25,
) -> tuple[list[Shown], str | None]:
    """A page's items and its `next`. `query` selects rows with an `id`, and `by` is its indexed column."""
    if paging.cursor:
        query = query.where(by < paging.cursor)
    query = query.order_by(by.desc()).limit(paging.limit + 1).execution_options(yield_per=rows_at_once)
    items: list[Shown] = []
    used, last_id = 0, None
    with db.read() as session, session.scalars(query) as rows:
        for row in rows:
            if len(items) == paging.limit or used > MAX_PAGE_BYTES:
                return items, last_id
            items.append(show(row))
            used += size(items[-1])
            last_id = row.id
    return items, None
