"""Defines the `sidecar` command: a table of subcommands, and the one place where their errors become messages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from sidecar import __version__
from store.errors import SidecarError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = {
    "install": "setup:install",
    "uninstall": "setup:uninstall",
    "doctor": "doctor:doctor",
    "demo": "demo:demo",
    "serve": "serve:serve",
    "hook": "hook:hook",
    "index": "index:index",
    "explore": "tools:explore",
    "understand": "tools:understand",
    "prepare-change": "tools:prepare_change",
    "check": "check:check",
    "outline": "tools:outline",
    "query-graph": "tools:query_graph",
    "context": "tools:context",
    "summary": "tools:summary",
    "sessions": "sessions:sessions",
    "import": "importing:import_sessions",
    "memory": "memory:memory",
    "forget": "forget:forget",
    "report": "report:report",
    "export": "export:export",
}


class LazyGroup(click.Group):
    """Imports a subcommand when it is asked for: `mcp` alone takes a second to load."""

    def __init__(self, *args: Any, package: str, table: dict[str, str], **options: Any) -> None:
        super().__init__(*args, context_settings={"help_option_names": ["-h", "--help"]}, **options)
        self._package = package
        self._table = table

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._table)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Loads a command, also by the name of its tool: `prepare_change` for `prepare-change`."""
        module, _, name = self._table.get(cmd_name.replace("_", "-"), "").partition(":")
        if not module:
            return None
        command: click.Command = getattr(import_module(f"{self._package}.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError as error:
            from difflib import get_close_matches

            for near in get_close_matches(args[0], self._table, 1):
                raise click.UsageError(f"{error.message} Did you mean {near!r}?", ctx) from error
            raise

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """Completes a command by name alone. Click's own method loads every command, for a description."""
        from click.shell_completion import CompletionItem

        commands = [CompletionItem(name) for name in self._table if name.startswith(incomplete)]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SidecarError as error:
            raise click.ClickException(str(error)) from error


main = LazyGroup(package="sidecar.commands", table=COMMANDS, help="A code graph and session memory for coding agents.")
click.version_option(__version__, prog_name="sidecar")(main)
