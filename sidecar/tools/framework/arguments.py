"""Declares what a tool accepts, makes the JSON schema from that, and checks a call against it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from math import nan
from typing import Literal, NamedTuple

from hints.quoting import code
from sidecar.tools.framework.misnamed import meant
from store.errors import SidecarError

ArgumentValue = str | int | bool | None

MAX_TEXT = 100_000
"""One argument may have this many characters, which leaves room for a long pasted traceback."""
MAX_NUMBER = 1_000_000
DEFAULT_TOKENS = 2000
MIN_TOKENS = 20
"""Below this not even the statement that an answer was cut fits."""
ECHOED = 60
"""An error repeats this many characters of a wrong value."""
NAMED = 5
"""A reply names this many of the arguments that it ignored."""


class Argument(NamedTuple):
    name: str
    type: Literal["string", "integer", "boolean"]
    description: str = ""
    default: ArgumentValue = None
    required: bool = False
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int = MAX_NUMBER
    only_for: tuple[str, ...] = ()
    """If there are any, only these values of the tool's first argument make use of this one."""

    def schema(self) -> dict[str, object]:
        """Returns only what a model needs to make the call. Every character is paid for in each context window."""
        optional = {"description": self.description, "enum": list(self.choices)}
        return {"type": self.type} | {key: value for key, value in optional.items() if value}


class Tool(NamedTuple):
    name: str
    run: str
    """Names the tool's function as `module:function` under `sidecar.tools`.

    It is imported on first use, and takes a `ToolContext`, then the arguments by name.
    """
    description: str
    arguments: tuple[Argument, ...] = ()
    """On the command line the first is positional, if it is a string."""
    read_only: bool = True
    always_loaded: bool = False
    """Asks the client to show the model this tool's whole description from the start.

    Claude Code shows the model only the names of other tools until it searches for them.
    """

    def schema(self) -> dict[str, object]:
        properties = {argument.name: argument.schema() for argument in self.arguments + COMMON}
        required = [argument.name for argument in self.arguments if argument.required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


class Request(NamedTuple):
    """Holds a call whose arguments have been checked."""

    tool: Tool
    arguments: dict[str, ArgumentValue]
    max_tokens: int
    as_json: bool
    project: str
    remark: str = ""
    """Says which arguments were ignored, or taken for others."""


COMMON = (
    Argument("max_tokens", "integer", default=DEFAULT_TOKENS, minimum=MIN_TOKENS),
    Argument("format", "string", default="text", choices=("text", "json")),
    Argument("project", "string", default=""),
)
"""These arguments are accepted by every tool, and so described once, in the server's instructions."""


def check(tool: Tool, given: Mapping[str, object], added: Collection[str] = ()) -> Request:
    """Checks a call's arguments and fills in defaults.

    An unknown name is no error, but the request remarks on it, unless it is among those that clients have `added`.
    """
    given, remarks = _renamed(tool, {name: value for name, value in given.items() if name not in added})
    max_tokens, form, project = (_checked(tool, argument, given.get(argument.name)) for argument in COMMON)
    arguments = {argument.name: _checked(tool, argument, given.get(argument.name)) for argument in tool.arguments}
    remark = " ".join([*remarks, *_without_effect(tool, given, arguments)])
    return Request(tool, arguments, int(max_tokens or DEFAULT_TOKENS), form == "json", str(project), remark)


def _renamed(tool: Tool, given: Mapping[str, object]) -> tuple[dict[str, object], list[str]]:
    """Gives misnamed arguments their evident names, and words what became of each unknown one."""
    known = {argument.name: argument for argument in tool.arguments + COMMON}
    kept = {name: value for name, value in given.items() if name in known and not _is_blank(value)}
    remarks, ignored = [], []
    for name, value in given.items():
        if name in known or name.startswith("_") or _is_blank(value):  # Protocols mark their own with an underscore.
            continue
        other = meant(name, [each for each in known if each != "project"])  # A wrong project would be an error.
        if other and other not in kept and _accepts(known[other], value):
            kept[other] = value
            remarks.append(f"Took {code(name, ECHOED)} as `{other}`.")
        else:
            ignored.append(code(name, ECHOED))
    if ignored:
        more = f" and {len(ignored) - NAMED} more" if len(ignored) > NAMED else ""
        takes = ", ".join(argument.name for argument in tool.arguments)
        remarks.append(f"Ignored {', '.join(ignored[:NAMED])}{more}: {tool.name} takes {takes}.")
    return kept, remarks


def _without_effect(tool: Tool, given: Mapping[str, object], arguments: Mapping[str, ArgumentValue]) -> Iterator[str]:
    """Words the arguments that the tool has, but not for this kind of call."""
    name, kind = next(iter(arguments.items()), ("", None))
    idle = [each.name for each in tool.arguments if each.only_for and kind not in each.only_for]
    if named := [f"`{each}`" for each in idle if each in given and arguments[each]]:
        yield f"Ignored {', '.join(named)}, which {name}={kind} does not use."


def _accepts(argument: Argument, value: object) -> bool:
    try:
        _READERS[argument.type](argument, value)
    except ValueError:
        return False
    return True


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _checked(tool: Tool, argument: Argument, value: object) -> ArgumentValue:
    if _is_blank(value):
        if argument.required:
            detail = f" ({argument.description})" if argument.description else ""
            raise SidecarError(f"{tool.name} needs `{argument.name}`{detail}.")
        return argument.default
    try:
        return _READERS[argument.type](argument, value)
    except ValueError as expected:
        got = ascii(value)
        got = got if len(got) <= ECHOED else got[:ECHOED] + "..."
        raise SidecarError(f"`{argument.name}` must be {expected}, not {got}.") from None


def _text(argument: Argument, value: object) -> str:
    if argument.choices:
        choice = str(value).strip().lower()
        if choice not in argument.choices:
            raise ValueError("one of " + ", ".join(argument.choices))
        return choice
    if type(value) not in (str, int):
        raise ValueError("a string")
    text = str(value).strip()
    if len(text) > MAX_TEXT or "\0" in text:
        raise ValueError(f"text of at most {MAX_TEXT:,} characters, without NUL")
    # JSON can carry half of a surrogate pair, which SQLite cannot.
    return text.encode(errors="replace").decode()


def _integer(argument: Argument, value: object) -> int:
    """Reads a whole number within the argument's range. Models also send numbers as `"500"` and `500.0`."""
    number = float(value) if isinstance(value, str) and value.strip().isdecimal() else value
    if isinstance(number, bool) or not isinstance(number, int | float):
        number = nan
    if argument.minimum <= number <= argument.maximum and number == int(number):
        return int(number)
    raise ValueError(f"a whole number from {argument.minimum} to {argument.maximum:,}")


def _boolean(_: Argument, value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false"):
        raise ValueError("true or false")
    return word == "true"


_READERS: dict[str, Callable[[Argument, object], ArgumentValue]] = {
    "string": _text,
    "integer": _integer,
    "boolean": _boolean,
}
