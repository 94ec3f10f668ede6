"""The application: the API, its docs and the workbench, behind the guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from askrel.errors import AskrelError
from askrel.extract.scout import Scout
from askrel.rcmodel.reader import Reader
from askrel.store.exports.report import SHARED
from askrel.web import api, workbench
from askrel.web.batching import Batcher, QueueFull
from askrel.web.guard import Guard, check_token
from askrel.web.review import Review
from askrel.web.shapes import Reply

PAGE = Path(__file__).with_name("page")


def create_app(
    reader: Reader,
    *,
    host: str = "127.0.0.1",
    token: str | None = None,
    schema_path: Path | None = None,
    store_path: Path | None = None,
    scout: Scout | None = None,
    batcher: Batcher | None = None,
) -> FastAPI:
    """The application for a server that listens on `host`. The two paths are the only files it opens."""
    check_token(host, token)
    scout = scout or Scout.load(device=reader.device, threads=reader.threads)
    batcher = batcher or Batcher()
    app = FastAPIOffline(
        title="askrel",
        summary="Write a relation as a question; get every fact that answers it, with evidence.",
        version=version("askrel"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True},
        default_response_class=Reply,
        exception_handlers={
            AskrelError: _mendable,
            OSError: _mendable,
            RequestValidationError: _malformed,
            400: _unreadable,
            QueueFull: _busy,
        },
    )
    app.add_middleware(Guard, host=host, token=token)
    app.include_router(
        api.routes(reader, scout, batcher, schema_path=schema_path),
        dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],  # Only tells the docs of it.
    )
    store = Review(store_path, create=False) if store_path else None
    app.include_router(
        workbench.routes(reader, scout, batcher, schema_path=schema_path, store=store),
        include_in_schema=False,
    )
    app.get("/", include_in_schema=False)(lambda: FileResponse(PAGE / "index.html"))
    app.mount("/page", StaticFiles(directory=PAGE))
    app.mount("/shared", StaticFiles(directory=SHARED))
    return app


async def _mendable(request: Request, error: Exception) -> Reply:
    return Reply({"detail": str(error)}, 422)


async def _malformed(request: Request, error: RequestValidationError) -> Reply:
    """One line, which does not repeat the body."""
    if "json" not in request.headers.get("content-type", "").lower():
        return Reply({"detail": "The body must be JSON, with 'Content-Type: application/json'."}, 422)
    faults = (
        f"{'.'.join(map(str, each['loc'][1:]))[:80] or 'body'}: {each['msg']}." for each in error.errors()[:3]
    )
    return Reply({"detail": f"{' '.join(faults)} /docs describes the request."}, 422)


async def _unreadable(request: Request, error: Exception) -> Reply:
    return Reply({"detail": "The body is not UTF-8, or is nested too deeply. Send plain JSON."}, 422)


async def _busy(request: Request, error: QueueFull) -> Reply:
    return Reply({"detail": "Too many requests are waiting. Try again shortly."}, 429, {"Retry-After": "1"})
