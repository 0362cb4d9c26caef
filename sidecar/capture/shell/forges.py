"""Reads which pull requests and issues a shell command was about, from `gh` and `glab`."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from sidecar.capture.activity import UNKNOWN
from sidecar.capture.shell.options import split_options
from sidecar.capture.shell.syntax import Command
from store.redaction import redact
from store.sessions.events import ReferenceAction, Referenced
from store.sessions.prose.references import addressed_in

MAX_REFERENCES = 6
MAX_SUBJECT = 120
KINDS: dict[str, Literal["pull", "issue"]] = {"pr": "pull", "mr": "pull", "issue": "issue"}
ACTIONS: dict[str, ReferenceAction] = {"create": "opened", "merge": "merged", "close": "closed", "reopen": "opened"}
_REPOSITORY = r"[\w./-]{1,120}"
"""A whole address is not taken, since it may hold a password."""
_VALUED = "R repo t title b body F body-file json q jq template B base H head l label a assignee L limit subject"


def forge_events(commands: Sequence[Command], output: str, has_passed: bool) -> list[Referenced]:
    """Returns the pull requests and issues that these calls of `gh` or `glab` named, made or showed."""
    is_alone = len(commands) == 1
    found = [each for command in commands for each in _references(command, output, has_passed, is_alone)]
    return list(dict.fromkeys(found))[-MAX_REFERENCES:]


def _references(command: Command, output: str, has_passed: bool, is_alone: bool) -> Iterator[Referenced]:
    options = split_options(command.arguments, _VALUED)
    group, verb, target = [*options.operands, "", "", ""][:3]
    if group == "api":
        for word in options.operands[1:]:
            address = "/" + word.replace(UNKNOWN, "_").replace("{", "_").replace("}", "").replace(":", "_")
            for each in addressed_in(address)[:1]:
                yield each if each.repository in word else each._replace(repository="")
    if group not in KINDS or verb in ("list", "status"):
        return
    repository = "".join(name for name in options.values("R", "repo")[:1] if re.fullmatch(_REPOSITORY, name))
    title = "".join(options.values("t", "title")[:1]) if verb in ("create", "edit") else ""
    if re.fullmatch(r"#?\d{1,7}", target):
        named = [Referenced(KINDS[group], target.lstrip("#"), repository=repository)]
    else:
        named = addressed_in(target) or _printed(KINDS[group], verb, output, is_alone)
    if verb == "view" and is_alone and (shown := re.search(r'(?m)^title:\t(.+)|"title": ?"([^"\\]+)"', output)):
        title = shown[1] or shown[2]
    is_done = has_passed and not options.has("auto", "disable-auto") and "already exists" not in output
    is_done = is_done and not re.search(r"(?m)^(?:X |GraphQL: |failed )", output)
    for each in named[: MAX_REFERENCES if verb == "create" else 1]:
        subject = redact(title)[:MAX_SUBJECT] if UNKNOWN not in title and len(named) == 1 else ""
        yield each._replace(action=ACTIONS.get(verb, "") if is_done else "", subject=subject)


def _printed(kind: Literal["pull", "issue"], verb: str, output: str, is_alone: bool) -> list[Referenced]:
    """Finds the one that a command without a number was about: a new one, or that of the current branch."""
    addresses = re.findall(r'(?m)(?:^(?:url:\t)?|"url": ?")(https?://[^\s"]+)', output)
    found = [each for address in addresses for each in addressed_in(address) if each.kind == kind]
    if found or verb != "view" or not is_alone:
        return list(dict.fromkeys(found))
    return [Referenced(kind, number) for number in re.findall(r'(?m)(?:^number:\t|"number": ?)(\d{1,7})\b', output)[:1]]
