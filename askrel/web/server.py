"""Listening on a port."""

import asyncio
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from starlette.types import Receive, Scope, Send

from askrel.errors import AskrelError
from askrel.web.shapes import Reply


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Clients that come before the models are loaded wait their turn."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise AskrelError(
            f"Cannot listen on {host} port {port}: {cause}. Give another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or every reply waits 40 ms for an ACK.
    return listener


def address(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: FastAPI) -> uvicorn.Server:
    """Start it with `.run([listener])`."""

    async def stoppable(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except asyncio.CancelledError:  # The request has outlasted Ctrl-C. Uvicorn would print a traceback.
            with suppress(RuntimeError):  # The reply may have begun.
                await Reply({"detail": "The server was stopped. Send this again."}, 503)(scope, receive, send)

    return uvicorn.Server(
        uvicorn.Config(
            stoppable,
            log_level="warning",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
    )
