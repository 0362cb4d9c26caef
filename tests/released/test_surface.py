"""The commands, flags, tools, arguments and settings of the released version are all still offered.

`surface.txt` is what `surface` gave for commit a571181, a fact on each line. Today's version may offer more, but may
require nothing more. Never take a line out of that file.
"""

import json
import tomllib
from pathlib import Path
from typing import get_args

import click
import pytest
from mcp import Client

from replays.cli import main as replay_main
from sidecar.cli import main
from sidecar.server.app import build_server
from sidecar.tools.table import tool_named
from store.settings import ENVIRONMENT_PREFIX, Settings
from tests.support.projects import make_project

REPOSITORY = Path(__file__).parents[2]
REQUIRES = " requires "


def command_facts(name, command):
    yield f"command {name}"
    context = click.Context(command)
    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    for parameter in command.params:
        is_argument = parameter in arguments
        labels = [f"argument {arguments.index(parameter) + 1}"] if is_argument else parameter.opts
        for label in [*labels, *parameter.secondary_opts]:
            yield f"command {name} has {label}{' as a flag' * getattr(parameter, 'is_flag', False)}"
        if parameter.nargs == -1 or parameter.multiple:
            yield f"command {name} repeats {labels[0]}"
        if parameter.required:
            yield f"command {name}{REQUIRES}{labels[0]}"
        for choice in getattr(parameter.type, "choices", ()):
            yield f"command {name} takes {choice} for {labels[0]}"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from command_facts(f"{name} {inner}", command.get_command(context, inner))


def tool_facts(tool):
    yield f"tool {tool.name}"
    for name, schema in tool.input_schema["properties"].items():
        yield f"tool {tool.name} has {name} as {schema['type']}"
        for choice in schema.get("enum", ()):
            yield f"tool {tool.name} takes {choice} for {name}"
    for argument in tool_named(tool.name).arguments:
        if argument.default is not None:
            yield f"tool {tool.name} defaults {argument.name} to {json.dumps(argument.default)}"
    for name in tool.input_schema.get("required", ()):
        yield f"tool {tool.name}{REQUIRES}{name}"


def setting_facts():
    for name, default in Settings()._asdict().items():
        yield f"setting {name}, or {ENVIRONMENT_PREFIX}{name.upper()}, defaults to {json.dumps(default)}"
        for choice in get_args(Settings.__annotations__[name]):
            yield f"setting {name} takes {choice}"


async def surface(project):
    async with Client(build_server(project)) as client:
        tools = (await client.list_tools()).tools
    scripts = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]["scripts"]
    return [
        *(f"script {name} runs {target}" for name, target in scripts.items()),
        *command_facts("sidecar", main),
        *command_facts("sidecar-replay", replay_main),
        *(fact for tool in tools for fact in tool_facts(tool)),
        *setting_facts(),
    ]


@pytest.mark.anyio
async def test_all_that_was_released_is_offered_and_requires_nothing_new(tmp_path):
    released = Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()
    today = await surface(make_project(tmp_path / "shop", "--- prices.py\nTOTAL = 1\n"))
    assert [fact for fact in released if fact not in today and REQUIRES not in fact] == []
    requirements = [fact for fact in today if REQUIRES in fact and fact.partition(REQUIRES)[0] in released]
    assert [fact for fact in requirements if fact not in released] == []
