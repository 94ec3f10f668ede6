"""What a request must pass before the application sees it: Host, Origin, token and size."""

import asyncio
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askrel.errors import AskrelError

MAX_BODY = 5_000_000
"""Bytes."""

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
_DOCS_POLICY = _POLICY.replace(
    "'self'", "'self' 'unsafe-inline'", 1
)  # Swagger UI starts from an inline script.
_LINGER_SECONDS = 2


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_token(host: str, token: str | None) -> None:
    """Refuse to serve other machines without a token."""
    if token is None and not is_loopback(host):
        raise AskrelError(
            f"Other machines can reach {host!r}, so it needs a token. Set ASKREL_TOKEN to a long random one,"
            " or give --token."
        )
    if token is not None and not (token and all("!" <= char <= "~" for char in token)):
        raise AskrelError("The token cannot be sent in a header. Use ASCII letters, digits and punctuation.")


class Guard:
    """For a server that listens on `host`."""

    def __init__(self, app: ASGIApp, *, host: str, token: str | None) -> None:
        self._app = app
        self._local = is_loopback(host)
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope["path"], Headers(scope=scope)):
            return await _refuse(refusal, receive, send)
        size = 0

        async def counted() -> Message:  # A chunked body declares no length.
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > MAX_BODY:
                if message.get("more_body"):
                    await _discard(receive)
                raise _too_large()
            return message

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Cache-Control"] = "no-store"
            await send(message)

        return await self._app(scope, counted, hardened)

    def _refusal(self, path: str, headers: Headers) -> HTTPException | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # A web page can point its own name at this machine. Off loopback, the token is what stops it.
        if self._local and not is_loopback(_name_in(host)):
            return HTTPException(403, "The Host header names another machine. Use localhost or 127.0.0.1.")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPException(403, "Pages from other origins may not call askrel. Call it from a program.")
        if self._token is not None and path.startswith("/api/"):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self._token.encode()):
                message = "The token is missing or wrong. Send the header 'Authorization: Bearer TOKEN'."
                return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        return _too_large() if length.isdecimal() and int(length) > MAX_BODY else None


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _too_large() -> HTTPException:
    return HTTPException(413, f"The body is over {MAX_BODY:,} bytes. Send the text in several requests.")


async def _refuse(error: HTTPException, receive: Receive, send: Send) -> None:
    response = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    await send({"type": "http.response.start", "status": error.status_code, "headers": response.raw_headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    await _discard(receive)
    await send({"type": "http.response.body"})


async def _discard(receive: Receive) -> None:
    """Let the client finish sending: one that is cut off never reads the answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
