"""Implements `sidecar serve`, which runs the MCP server."""

import os

import click

from sidecar.commands.options import root_option
from store.project import Project, find_project

TOKEN_VARIABLE = "SIDECAR_HTTP_TOKEN"


@click.command()
@root_option
@click.option(
    "--http",
    "port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help=f"Serve streamable HTTP on loopback instead. The token is ${TOKEN_VARIABLE}, or a new one that is printed.",
)
def serve(root: str, port: int | None) -> None:
    """Offer the tools over MCP, on standard input and output."""
    project = find_project(root)
    if port is None:
        from sidecar.server.app import serve_stdio

        serve_stdio(project)
    _serve_http(project, port)


def _serve_http(project: Project, port: int) -> None:
    import secrets

    from sidecar.server.http import LOOPBACK, PATH, listen, serve_http

    listener = listen(port)
    chosen = os.environ.get(TOKEN_VARIABLE, "").strip()
    token = chosen or secrets.token_urlsafe()
    click.echo(f"http://{LOOPBACK}:{listener.getsockname()[1]}{PATH}")
    click.echo(f"Authorization: Bearer {f'${TOKEN_VARIABLE}' if chosen else token}")
    serve_http(project, listener, token)
