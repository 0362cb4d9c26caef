"""Reads the user's settings: the defaults, then `settings.conf` in the state folder, a project's, and the environment.

Every hook loads them, so the format is `name = value` lines, which need no parser to be imported.
"""

import os
from collections.abc import Iterator
from typing import Any, Literal, get_args

from store.errors import SidecarError
from store.project import PRIVATE, Project
from store.records import NamedTuple

FILE_NAME = "settings.conf"
ENVIRONMENT_PREFIX = "SIDECAR_"
# Claude Code replaces hook output of more than 10,000 characters with a preview; this many tokens stay under that.
LONGEST_SUMMARY = 2000
SHORTEST_SUMMARY = 200


class Settings(NamedTuple):
    hints: Literal["off", "quiet", "normal"] = "normal"
    hint_tokens: int = 160
    session_hint_tokens: int = 1500
    summary_tokens: int = LONGEST_SUMMARY
    retention_days: int = 90
    embedding_model: str = ""
    finish_check: Literal["tell", "show", "off"] = "tell"
    mask_old_results: bool = False


MEANINGS = {
    "hints": "How much to volunteer: off, quiet (warnings and the surest hints) or normal. Recovery is always on.",
    "hint_tokens": "The most tokens of hints in one reply.",
    "session_hint_tokens": "The most tokens of hints in one context window.",
    "summary_tokens": f"The most tokens of the recovery text, from {SHORTEST_SUMMARY} to {LONGEST_SUMMARY}.",
    "embedding_model": "For search by meaning: an ONNX model's folder or Hugging Face name. Needs the semantic extra.",
    "finish_check": "What is left undone at the end of a turn: tell the agent, only show the user, or off.",
    "mask_old_results": "Replace old tool results with one line each, where the client allows it: true or false.",
    "retention_days": "Sessions idle for longer than this are erased. 0 keeps them for ever.",
}


def load_settings(project: Project) -> Settings:
    """Returns the settings, or raises `SidecarError` for the first that is wrong, naming where it stands."""
    settings, problems = read_settings(project)
    if problems:
        raise SidecarError(problems[0])
    return settings


def read_settings(project: Project) -> tuple[Settings, list[str]]:
    """Returns the settings that are right, and a message for each that is wrong, for callers that must carry on."""
    values: dict[str, Any] = {}
    problems = []
    for source, name, text in _assignments(project):
        try:
            values[name] = _parse(name, text)
        except ValueError as error:
            problems.append(f"{source}: {error}.")
    return Settings(**values), problems


def settings_paths(project: Project) -> tuple[str, str]:
    """Returns the path of the file for all projects, and that of the file for this repository, which wins."""
    return os.path.join(project.home, FILE_NAME), os.path.join(project.state_dir, FILE_NAME)


def write_template(home: str) -> str:
    """Writes a settings file with every default commented out, unless there is one, and returns its path."""
    path = os.path.join(home, FILE_NAME)
    os.makedirs(home, PRIVATE, exist_ok=True)
    if not os.path.exists(path):
        blocks = [f"# {MEANINGS[name]}\n# {name} = {value}\n" for name, value in Settings()._asdict().items()]
        with open(path, "w", encoding="utf-8") as file:
            file.write("\n".join(["# Session Sidecar. Remove the # before a setting to change it.\n", *blocks]))
    return path


_RANGES = {"summary_tokens": (SHORTEST_SUMMARY, LONGEST_SUMMARY)}
_ANY_COUNT = (0, 1_000_000)
_SWITCH = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


def _assignments(project: Project) -> Iterator[tuple[str, str, str | OSError | None]]:
    for path in settings_paths(project):
        try:
            with open(path, "rb") as file:
                data = file.read()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            yield path, "", error
            continue
        encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
        for number, line in enumerate(data.decode(encoding, "replace").splitlines(), 1):
            name, sign, text = f" {line.expandtabs()}".partition(" #")[0].partition("=")
            if name.strip() or sign:
                yield f"{path}, line {number}", name.strip().lower().replace("-", "_"), text if sign else None
    for name in Settings._fields:
        variable = ENVIRONMENT_PREFIX + name.upper()
        if os.environ.get(variable, "") not in ("", f"${variable}"):  # A client may pass on an unset one by its name.
            yield variable, name, os.environ[variable]


def _parse(name: str, text: str | OSError | None) -> object:
    if isinstance(text, OSError):
        raise ValueError(f"cannot be read ({text.strerror}); mend its permissions or remove it")
    if text is None:
        raise ValueError("write `name = value`, or start a comment with #")
    if name not in Settings._fields:
        raise ValueError(f"there is no setting {name!r}; the settings are {', '.join(Settings._fields)}")
    value = text.strip().rstrip(",;").strip("\"'“”‘’")
    kind = Settings.__annotations__[name]
    if kind is str:
        return value
    if kind is int:
        low, high = _RANGES.get(name, _ANY_COUNT)
        if not value.isdecimal() or not low <= int(value) <= high:
            raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
        return int(value)
    choices = _SWITCH if kind is bool else {choice: choice for choice in get_args(kind)}
    if value.lower() not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value.lower()]
