"""Implements `sidecar demo`, which plays a scripted session."""

import asyncio
import tempfile
from pathlib import Path
from textwrap import indent

import click

from sidecar.clients.table import CLIENTS


@click.command()
def demo() -> None:
    """Play a short scripted session on a sample repository, through the real hooks and server."""
    from sidecar.demo.script import play

    click.echo("A scripted agent works on a small shop. What Session Sidecar tells it is indented.")
    with tempfile.TemporaryDirectory(prefix="sidecar-demo-", ignore_cleanup_errors=True) as folder:
        asyncio.run(play(Path(folder).resolve(), _show))
    click.echo(f"\nTo use it for real: sidecar install {'|'.join(CLIENTS)}")


def _show(happened: str, told: str) -> None:
    click.secho(f"\n> {happened}", bold=True)
    if told:
        click.secho(indent(told, "    "), fg="cyan")
