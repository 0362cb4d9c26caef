"""Edits the shape of configuration that most clients share: groups of hooks by event, and a table of MCP servers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from sidecar import SERVER_NAME
from sidecar.install.config_files import ConfigFile
from sidecar.install.entries import OtherShell, hook_command, portable_command, program_of
from sidecar.install.setup import OffSwitch, Setup


class InstalledHook(NamedTuple):
    """One of our hooks, and where it stands in the settings."""

    event: str
    group: int
    position: int
    program: list[str]


class HookSettings(Setup):
    """A set-up in JSON or TOML settings. A client's subclass says how its entries are spelled."""

    registrations: ClassVar[Sequence[tuple[str, str]]]
    """The event and the matcher of each hook."""
    essential_events: ClassVar[Sequence[str]]
    """The events that every version has registered. Without any other, only a later feature is missing."""
    hook_fields: ClassVar[Mapping[str, object]]
    """What a hook's entry holds besides its command."""
    servers_key: ClassVar[str] = "mcpServers"
    server_fields: ClassVar[Mapping[str, object]]
    """What the server's entry holds besides its command. These spare the user a question on each call."""
    variable_fields: ClassVar[tuple[str, ...]] = ()
    """Those of `server_fields` that pass on environment variables, to which the user may have added."""
    tolerates: ClassVar[tuple[str, ...]] = ()
    """What the client reads beyond strict JSON in its file of hooks."""
    other_shell: ClassVar[OtherShell] = ""

    @cached_property
    def hooks_file(self) -> ConfigFile:
        return ConfigFile(self.paths.hooks)

    @cached_property
    def server_file(self) -> ConfigFile:
        return self.hooks_file if self.paths.server == self.paths.hooks else ConfigFile(self.paths.server)

    @property
    def server_route(self) -> tuple[str, str]:
        return self.servers_key, SERVER_NAME

    def files(self) -> list[ConfigFile]:
        return list(dict.fromkeys([self.hooks_file, self.server_file]))

    def install(self, program: Sequence[str]) -> None:
        self._set_hooks(self._hooks_for(program))
        self._set_server({"command": program[0], "args": [*program[1:], "serve"], **self.server_fields})

    def uninstall(self) -> None:
        self._set_hooks({})
        if self.server_program() and not self.shares_server:
            self.server_file.remove(self.server_route)

    def our_hooks(self) -> list[InstalledHook]:
        return [
            InstalledHook(event, group, position, program)
            for event, groups in self.hooks_file.get(["hooks"], dict).items()
            for group, position, handler in _handlers(groups)
            if (program := program_of(handler, "hook"))
        ]

    def hook_programs(self) -> list[list[str]]:
        return [hook.program for hook in self.our_hooks()]

    def server_program(self) -> list[str]:
        return program_of(self.server_file.get(self.server_route, dict), "serve")

    def has_current_hooks(self, program: Sequence[str]) -> bool:
        wanted = [(event, group) for event, groups in self._hooks_for(program).items() for group in groups]
        is_present = all(group in self.hooks_file.get(["hooks", event], list) for event, group in wanted)
        return is_present and len(self.our_hooks()) == len(wanted)

    def has_essential_hooks(self) -> bool:
        return {hook.event for hook in self.our_hooks()}.issuperset(self.essential_events)

    def unreadable(self) -> str:
        liberties = self.hooks_file.liberties.items()
        faults = [f"{what} on line {line}" for what, line in liberties if what not in self.tolerates]
        return (
            f"{self.title} cannot read {self.hooks_file.path}, so no hook will run: it has "
            f"{' and '.join(faults)}. Save it as plain JSON in UTF-8."
        ) * bool(faults)

    def off_switches(self) -> Iterator[OffSwitch]:
        for file in self.files():
            yield from (OffSwitch(setting, str(file.path), part) for setting, part in self.switches_in(file))

    def switches_in(self, file: ConfigFile) -> Iterator[tuple[str, str]]:
        """Yields each setting of a file that is in our way, with the part of us that it stops."""
        return iter(())

    def hook_groups(self, command: str) -> dict[str, list[dict[str, Any]]]:
        """Builds what goes under `hooks`, by event."""
        handler = {"type": "command", "command": command, **self.hook_fields}
        groups: dict[str, list[dict[str, Any]]] = {}
        for event, matcher in self.registrations:
            groups.setdefault(event, []).append(({"matcher": matcher} if matcher else {}) | {"hooks": [handler]})
        return groups

    def hooks_for(self, words: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """Builds the hooks that run these words. A project's have to work in the shell of any system."""
        command = portable_command(words) if self.root else hook_command(words, self.other_shell)
        return self.hook_groups(command)

    def _hooks_for(self, program: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
        """The flag tells a project's hook from the user's, when both are sent the same payload."""
        return self.hooks_for([*program, "hook", self.name, *["--project"] * bool(self.root)])

    def _set_hooks(self, wanted: dict[str, list[dict[str, Any]]]) -> None:
        file = self.hooks_file
        for hook in reversed(self.our_hooks()):
            groups = file.get(["hooks", hook.event], list)
            group = groups[hook.group]
            if group in wanted.get(hook.event, ()) and groups.index(group) == hook.group:
                continue
            route: list[str | int] = ["hooks", hook.event, hook.group]
            file.remove(route if len(group.get("hooks", [group])) == 1 else [*route, "hooks", hook.position])
        for event, groups in wanted.items():
            for group in groups:
                if group not in (present := file.get(["hooks", event], list)):
                    file.put(["hooks", event, len(present)], group)

    def _set_server(self, wanted: dict[str, Any]) -> None:
        """Writes the server's entry, and keeps what the user added to it, such as `env`."""
        file = self.server_file
        present = file.get(self.server_route, dict)
        if not present:
            file.put(self.server_route, wanted)
            return
        if not self.server_program():
            raise file.refusal(f"it has another server named `{SERVER_NAME}`, which needs a new name")
        for key, value in wanted.items():
            if key not in present or (key in ("command", "args") and present[key] != value):
                file.put([*self.server_route, key], value)
            elif key in self.variable_fields:
                self._add_missing([*self.server_route, key], value)

    def _add_missing(self, route: list[str], wanted: dict[str, str] | list[str]) -> None:
        """Adds the variables that an earlier version did not pass on."""
        file = self.server_file
        present = file.get(route, type(wanted))
        if isinstance(wanted, dict):
            for name in (name for name in wanted if name not in present):
                file.put([*route, name], wanted[name])
        elif missing := [name for name in wanted if name not in present]:
            file.put(route, [*present, *missing])


def _handlers(groups: object) -> Iterator[tuple[int, int, object]]:
    """Yields each hook of an event with its position, also one in no group. A client's switches are passed over."""
    for number, group in enumerate(groups if isinstance(groups, list) else ()):
        handlers = group.get("hooks", [group]) if isinstance(group, dict) else None
        for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
            yield number, position, handler
