"""Defines `sidecar hook` for the help text and for callers of the command group. The entry module goes round it."""

import click

from sidecar.clients.table import CLIENTS


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="|".join(CLIENTS))
def hook(words: tuple[str, ...]) -> None:
    """Handle one hook payload from standard input.

    Clients run this; `sidecar install` registers it. It prints the client's hook JSON or nothing, and always exits
    with 0. Failures go to sidecar.log in the state folder.
    """
    from sidecar.hook.process import main

    main(words)
