"""Works out what installing or uninstalling changes in a client's files. Nothing is written until a plan is saved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sidecar.clients.moments import SERVER_NAME
from sidecar.install.config_files import ConfigFile, save_all
from sidecar.install.entries import hook_command, hook_groups, program_of, server_entry
from sidecar.install.places import Client

# A user's files come to hold credentials; a project's are there to be shared.
USER_MODE = 0o600
PROJECT_MODE = 0o644

_ALLOWED = ("permissions", "allow")


class Hook(NamedTuple):
    event: str
    group: int
    position: int
    program: list[str]


class Setup:
    """One client's files in one scope: a project's, or without a root the user's."""

    def __init__(self, client: Client, root: str | None) -> None:
        self.client = client
        self.root = root
        places = client.places(root)
        self._files = {path: ConfigFile(path) for path in dict.fromkeys(places)}
        self.hooks_file = self._files[places.hooks]
        self.server_file = self._files[places.server]
        self._server_route = (client.servers_key, SERVER_NAME)

    @property
    def changed(self) -> list[ConfigFile]:
        return [file for file in self._files.values() if file.changes]

    def our_hooks(self) -> list[Hook]:
        return [
            Hook(event, group, position, program)
            for event, groups in self.hooks_file.get(["hooks"], dict).items()
            for group, position, handler in _handlers(groups)
            if (program := program_of(handler, "hook"))
        ]

    def our_server(self) -> list[str]:
        """The program that the server's entry runs; empty when the entry is missing or not ours."""
        return program_of(self.server_file.get(self._server_route, dict), "serve")

    def has_current_hooks(self, program: Sequence[str]) -> bool:
        """Whether they are exactly those that `install` would write."""
        wanted = [(event, group) for event, groups in self._hooks_for(program).items() for group in groups]
        is_present = all(group in self.hooks_file.get(["hooks", event], list) for event, group in wanted)
        return is_present and len(self.our_hooks()) == len(wanted)

    def unreadable(self) -> str:
        """Why the client will not load the file of hooks, though we can edit it; else empty."""
        liberties = self.hooks_file.liberties.items()
        faults = [f"{what} on line {line}" for what, line in liberties if what not in self.client.tolerates]
        return (
            f"{self.client.title} cannot read {self.hooks_file.path}, so no hook will run: it has "
            f"{' and '.join(faults)}. Save it as plain JSON in UTF-8."
        ) * bool(faults)

    def install(self, program: Sequence[str]) -> None:
        self._set_hooks(self._hooks_for(program))
        self._set_server(server_entry(self.client, program))
        rule = self.client.allow_rule
        if rule and rule not in (allowed := self.hooks_file.get(_ALLOWED, list)):
            self.hooks_file.put([*_ALLOWED, len(allowed)], rule)

    def uninstall(self) -> None:
        self._set_hooks({})
        if self.our_server():
            self.server_file.remove(self._server_route)
        rule = self.client.allow_rule
        # While another server has our name, the rule is about that one.
        if rule and not self.server_file.get(self._server_route, dict):
            while rule in (allowed := self.hooks_file.get(_ALLOWED, list)):
                self.hooks_file.remove([*_ALLOWED, allowed.index(rule)])

    def save(self) -> None:
        save_all(self.changed, USER_MODE if self.root is None else PROJECT_MODE)
        for file in self.changed:
            if self.root and file.is_blank and not file.path.is_symlink():
                file.path.unlink()
                with suppress(OSError):
                    if str(file.path.parent) != self.root:
                        file.path.parent.rmdir()

    def _hooks_for(self, program: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        return hook_groups(self.client, hook_command(self.client, [*program, "hook", self.client.name]))

    def _set_hooks(self, wanted: dict[str, list[dict[str, Any]]]) -> None:
        file = self.hooks_file
        for hook in reversed(self.our_hooks()):
            groups = file.get(["hooks", hook.event], list)
            group = groups[hook.group]
            if group in wanted.get(hook.event, ()) and groups.index(group) == hook.group:
                continue
            route: list[str | int] = ["hooks", hook.event, hook.group]
            file.remove(route if len(group["hooks"]) == 1 else [*route, "hooks", hook.position])
        for event, groups in wanted.items():
            for group in groups:
                if group not in (present := file.get(["hooks", event], list)):
                    file.put(["hooks", event, len(present)], group)

    def _set_server(self, wanted: dict[str, Any]) -> None:
        """What the user added to our entry, such as `env`, stays."""
        file = self.server_file
        present = file.get(self._server_route, dict)
        if not present:
            file.put(self._server_route, wanted)
            return
        if not self.our_server():
            raise file.refusal(f"it has another server named `{SERVER_NAME}`, which needs a new name")
        for key, value in wanted.items():
            if key not in present or (key in ("command", "args") and present[key] != value):
                file.put([*self._server_route, key], value)


def _handlers(groups: object) -> Iterator[tuple[int, int, object]]:
    """gemini-cli also keeps switches under `hooks`, so anything of another shape is passed over."""
    for number, group in enumerate(groups if isinstance(groups, list) else ()):
        handlers = group.get("hooks") if isinstance(group, dict) else None
        for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
            yield number, position, handler
