"""Reads a request's body as JSON or as a deal file, going by its bytes and not by its content type."""

import json
from collections import Counter
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from app.context import Context
from app.errors import BadInputError, TooLargeError
from warroom.errors import quoted
from warroom.results.base import Json

# A larger body could hold up the event loop.
SMALL_BYTES = 10_000


class Body(NamedTuple):
    """A JSON object or a deal file. `content` is the file, or the JSON in a canonical form."""

    fields: Json
    content: bytes
    is_file: bool = False
    empty_type: str = ""  # the content type of a body of no bytes


async def read_body(request: Request, context: Context) -> Body:
    data = await _read_up_to(request, context.settings.max_body_bytes)
    if not data:
        return Body({}, b"{}", empty_type=request.headers.get("content-type", "").lower())
    if data.startswith(b"--") and request.headers.get("content-type", "").lower().startswith("multipart/"):
        data = await _uploaded_file(request, data)
    if data.decode(json.detect_encoding(data), "replace").lstrip().startswith("{"):
        if len(data) < SMALL_BYTES:
            return _parse_json(data)
        return await run_in_threadpool(context.cores.for_step()(_parse_json), data)
    return Body({}, data, is_file=True)


async def _read_up_to(request: Request, max_bytes: int) -> bytes:
    too_large = TooLargeError(f"The body is over the limit of {max_bytes:,} bytes.", "body_too_large")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    data = bytearray()
    async with aclosing(request.stream()) as pieces:
        async for piece in pieces:
            data += piece
            if len(data) > max_bytes:
                raise too_large
    return bytes(data)


async def _uploaded_file(request: Request, data: bytes) -> bytes:
    async def stream() -> AsyncGenerator[bytes]:
        yield data

    try:
        form = await MultiPartParser(request.headers, stream(), max_files=8, max_fields=8).parse()
    except (MultiPartException, ValueError) as error:
        raise BadInputError(f"The upload cannot be read: {error}", "bad_upload", ("body",)) from error
    try:
        if [name for name, _ in form.multi_items()] != ["file"]:
            message = "An upload has just one part, named 'file'. Options go in the query."
            raise BadInputError(message, "bad_upload", ("body", "file"))
        file = form["file"]
        return await file.read() if isinstance(file, UploadFile) else file.encode(errors="replace")
    finally:
        await form.close()


def _parse_json(data: bytes) -> Body:
    try:
        fields = json.loads(data, parse_float=_number, object_pairs_hook=_without_repeats)
        # Writing it out again also finds NaN, infinities and lone surrogates.
        return Body(fields, json.dumps(fields, sort_keys=True, ensure_ascii=False, allow_nan=False).encode())
    except json.JSONDecodeError as error:
        cause = f"{error.msg} (line {error.lineno}, column {error.colno})"
    except UnicodeError:
        cause = "its text is not valid Unicode"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError:
        cause = "a number in it is too large, or not a number"
    raise BadInputError(f"The body cannot be read as JSON: {cause}.", "bad_json", ("body",))


def _number(text: str) -> float:
    """Read a JSON number with a point or an exponent. JSON has one kind of number, so 1e6 is a whole one."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    if len(fields := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise BadInputError(f"The field {quoted(name)} is given more than once.", "bad_json", ("body",))
    return fields
