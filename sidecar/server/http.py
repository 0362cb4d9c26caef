"""Offers the server over streamable HTTP to other programs on this machine, on loopback only and behind a token."""

import hmac
import socket

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from sidecar.server.app import CLOSE_WITHIN, build_server
from store.errors import SidecarError
from store.project import Project

LOOPBACK = "127.0.0.1"
PATH = "/mcp"


def listen(port: int) -> socket.socket:
    """Opens a listening socket on loopback. Port 0 takes any free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise SidecarError(f"Cannot listen on {LOOPBACK}:{port}: {error.strerror}. Choose another port.") from error


def serve_http(project: Project, listener: socket.socket, token: str) -> None:
    """Serves until stopped. The Host and Origin checks keep out a web page whose name points at loopback."""
    port = listener.getsockname()[1]
    hosts = [f"{name}:{port}" for name in (LOOPBACK, "localhost")]
    security = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts])
    app = build_server(project).streamable_http_app(
        streamable_http_path=PATH, json_response=True, transport_security=security
    )
    config = uvicorn.Config(
        _behind_token(app, token), log_level="warning", ws="none", timeout_graceful_shutdown=int(CLOSE_WITHIN)
    )
    uvicorn.Server(config).run([listener])


def _behind_token(app: ASGIApp, token: str) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _bears(Headers(scope=scope), token):
            await app(scope, receive, send)
        else:
            message = "Send the server's token as `Authorization: Bearer TOKEN`.\n"
            await PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guarded


def _bears(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.encode())
