"""Makes a command of each tool, from the table that the server lists."""

import os
import re
import sys
from typing import Any

import click

from sidecar.commands.options import FOLDER, ROOT_HELP
from sidecar.tools.framework.arguments import DEFAULT_TOKENS, Argument, Tool
from sidecar.tools.table import RESEND, tool_named
from store.project import Project, find_project

INTERRUPTED = 130
MAY_BE_PATHS = ("area", "symbol", "target", "path")


def tool_command(name: str) -> click.Command:
    tool = tool_named(name)
    # A command always sends source in full.
    arguments = [argument for argument in tool.arguments if argument is not RESEND]
    positional = [argument for argument in arguments[:1] if argument.type == "string"]
    parameters = [
        *(click.Argument([argument.name], required=argument.required) for argument in positional),
        *(_option(argument) for argument in arguments[len(positional) :]),
        click.Option(["--max-tokens"], type=int, help=f"A ceiling on the answer.  [default: {DEFAULT_TOKENS}]"),
        click.Option(["--json", "format"], flag_value="json", help="Print JSON."),
        click.Option(["--root"], type=FOLDER, default=".", help=ROOT_HELP),
        click.Option(["--project"], type=click.Path(), help="Another work tree of the repository."),
        click.Option(["--session"], metavar="ID", default="", help="The session to draw on.  [default: the latest]"),
    ]
    notes = [f"{argument.name.upper()}: {argument.description}." for argument in positional if argument.description]
    return click.Command(
        name.replace("_", "-"),
        params=parameters,
        callback=lambda root, session, **given: _run(tool, root, session, given),
        help="\n\n".join([tool.description, *notes]),
    )


def _option(argument: Argument) -> click.Option:
    flag = argument.name.replace("_", "-")
    if argument.type == "boolean":
        return click.Option([f"--{flag}/--no-{flag}"], default=argument.default, help=argument.description)
    kind = click.Choice(argument.choices) if argument.choices else int if argument.type == "integer" else str
    return click.Option([f"--{flag}"], type=kind, required=argument.required, help=argument.description)


def _run(tool: Tool, root: str, session_id: str, given: dict[str, Any]) -> None:
    from sidecar.server.toolbox import call_once

    if not given["project"]:
        project = find_project(root)
        given |= {name: _from_root(project, name, given[name]) for name in MAY_BE_PATHS if given.get(name)}
    try:
        reply = call_once(root, tool.name, given, session_id)
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # An ordinary exit would wait for the thread that is indexing.
    as_message = reply.failed and given["format"] != "json"
    click.echo(f"Error: {reply.text}" if as_message else reply.text, err=as_message)
    if reply.failed:
        sys.exit(1)


def _from_root(project: Project, name: str, value: str) -> str:
    """Tools take paths from the root, while a shell completes them from the working directory.

    A path that both have stays the root's, unless it begins with `.` or `..`. A plain word stays a word.
    """
    path, *inside = re.split("(:)", value, maxsplit=1)
    here = project.relative(path, os.getcwd()) if path and os.path.exists(path) else None
    if here is None or not project.relative(os.getcwd()) or (name != "path" and path.isidentifier()):
        return value
    is_explicit = re.split(r"[/\\]", path)[0] in (".", "..")
    return "".join([here or ".", *inside]) if is_explicit or not os.path.exists(project.absolute(path)) else value


explore = tool_command("explore")
understand = tool_command("understand")
prepare_change = tool_command("prepare_change")
outline = tool_command("outline")
query_graph = tool_command("query_graph")
context = tool_command("get_session_context")
summary = tool_command("get_session_summary")
