from importlib.resources import files

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

_OURS, _SWAGGER = files("app.api.docs"), files("fastapi_offline") / "static"
FILES = {
    "docs.js": (_OURS, "text/javascript"),
    "bodies.js": (_OURS, "text/javascript"),
    "references.js": (_OURS, "text/javascript"),
    "replies.js": (_OURS, "text/javascript"),
    "docs.css": (_OURS, "text/css"),
    "swagger-ui-bundle.js": (_SWAGGER, "text/javascript"),
    "swagger-ui.css": (_SWAGGER, "text/css"),
    "favicon.png": (_SWAGGER, "image/png"),
}

router = APIRouter(include_in_schema=False)


@router.get("/openapi.json")
def read_document(request: Request) -> Response:
    root_path = request.base_url.path.rstrip("/")
    return JSONResponse(request.app.openapi() | ({"servers": [{"url": root_path}]} if root_path else {}))


@router.get("/docs")
def read_docs() -> Response:
    return Response((_OURS / "index.html").read_bytes(), media_type="text/html")


@router.get("/docs/{name}")
def read_docs_file(name: str) -> Response:
    if name not in FILES:
        raise HTTPException(404)
    folder, media_type = FILES[name]
    return Response((folder / name).read_bytes(), media_type=media_type)
