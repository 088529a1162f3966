"""The page and its files. It is a client like any other, so none of this is in the API's schema."""

from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

STATIC = Path(__file__).with_name("static")
# Not left to `mimetypes`, which on Windows may call a script text/plain.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {
    path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES
}

# Charts are fetched, so that they can carry the API key, and then shown from a blob.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # A browser asks each time whether its copy is current, so an upgrade never mixes old files with new.
    "Cache-Control": "no-cache",
}

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def read_page(request: Request) -> Response:
    return read_file(request, "index.html")


@router.api_route("/static/{name:path}", methods=["GET", "HEAD"])
def read_file(request: Request, name: str) -> Response:
    if name not in FILES:
        raise HTTPException(404)
    content = FILES[name].read_bytes()
    # By content, since a wheel or an image may give the files of every version the same date.
    etag = f'"{sha256(content).hexdigest()[:20]}"'
    headers = HEADERS | {"ETag": etag}
    if etag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=MEDIA_TYPES[FILES[name].suffix], headers=headers)
