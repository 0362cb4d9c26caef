"""Defines what `install`, `uninstall` and `doctor` need of a client's configuration, whatever its shape."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, NamedTuple

from sidecar.install.edited_files import UserFile, save_all
from sidecar.install.entries import ON_PATH, this_program

PLUGIN_NAME = "session-sidecar"
"""The name of the Claude Code plugin and of the gemini-cli extension."""
HOOK_TIMEOUT_SECONDS = 10
"""The time-out that clients are asked for. It is a backstop: the hook keeps a shorter deadline of its own."""

# A user's files come to hold credentials; a project's are there to be shared.
USER_MODE = 0o600
PROJECT_MODE = 0o644


class ConfigPaths(NamedTuple):
    """The files that register the hooks and the server. They may be the same."""

    hooks: str
    server: str


class OffSwitch(NamedTuple):
    """A setting of the client's that keeps a part of us from running."""

    setting: str
    path: str
    part: str


class Setup(ABC):
    """One client's configuration in one scope: a project's, or without a root the user's.

    Changes are made in memory, and nothing is written until `save`.
    """

    project_paths: ClassVar[ConfigPaths]
    """The project's files, from its root and with `/`."""
    next_step: ClassVar[str] = ""
    """What the user still has to do after installing."""
    project_step: ClassVar[str] = ""
    """What the user should know after installing into a project."""
    approves_tools: ClassVar[bool] = True
    """Whether the set-up spares the user the client's question before a call of our tools."""

    def __init__(self, name: str, title: str, root: str | None) -> None:
        self.name, self.title, self.root = name, title, root
        self.shares_server = False
        """Whether another client that is set up reads the same entry for the server, which `uninstall` then leaves."""
        if root is None:
            self.paths = self.user_paths()
        else:
            self.paths = ConfigPaths(*(os.path.join(root, *path.split("/")) for path in self.project_paths))

    @abstractmethod
    def user_paths(self) -> ConfigPaths:
        """Says where the client keeps the user's own configuration."""

    @abstractmethod
    def files(self) -> Sequence[UserFile]:
        """Returns the files that this set-up edits, the same objects each time."""

    @abstractmethod
    def install(self, program: Sequence[str]) -> None:
        """Makes the client run `program` as its hooks and server. A second call changes nothing."""

    @abstractmethod
    def uninstall(self) -> None:
        """Removes our entries, and no others."""

    @abstractmethod
    def hook_programs(self) -> list[list[str]]:
        """Returns the program that each of our registered hooks runs."""

    @abstractmethod
    def server_program(self) -> list[str]:
        """Returns the program that the server's entry runs, or nothing if that entry is missing or not ours."""

    @abstractmethod
    def has_current_hooks(self, program: Sequence[str]) -> bool:
        """Tells whether our hooks are exactly those that `install` would write."""

    def user_folder(self) -> str:
        """Names the folder that the client makes when it is first run."""
        return os.path.dirname(self.user_paths().hooks)

    def is_present(self) -> bool:
        """Tells whether the client is on this machine: its program is on PATH, or it has been run."""
        return bool(shutil.which(self.name)) or os.path.isdir(self.user_folder())

    def is_installed(self) -> bool:
        """Tells whether any part of us has been set up for this client in this scope."""
        return bool(self.hook_programs() or (self.server_program() and not self.shares_server))

    def has_essential_hooks(self) -> bool:
        """Tells whether the hooks that record and restore a session are there, perhaps from an earlier version."""
        return False

    def unreadable(self) -> str:
        """Says why the client will not load a file that we can edit, or nothing if it will."""
        return ""

    def has_plugin(self) -> bool:
        """Tells whether our plugin or extension is installed in this scope."""
        return False

    def off_switches(self) -> Iterator[OffSwitch]:
        """Yields the settings that turn our hooks or our server off."""
        return iter(())

    @property
    def program(self) -> list[str]:
        """Returns the words by which this scope's entries should run us."""
        return list(ON_PATH) if self.root else this_program()

    @property
    def changed(self) -> list[UserFile]:
        return [file for file in self.files() if file.changes]

    @property
    def shadows_user(self) -> bool:
        """Tells whether this is the home directory, or another whose hooks would be the user's own."""
        pairs = [(self.root or "", os.path.expanduser("~")), (self.paths.hooks, self.user_paths().hooks)]
        return bool(self.root) and any(os.path.realpath(own) == os.path.realpath(users) for own, users in pairs)

    def save(self) -> None:
        """Writes the changed files, and deletes a project's, or one named after us, that is left blank."""
        save_all(self.changed, USER_MODE if self.root is None else PROJECT_MODE)
        for file in self.changed:
            if (self.root or file.path.stem == PLUGIN_NAME) and file.is_blank and not file.path.is_symlink():
                file.path.unlink()
                with suppress(OSError):
                    for folder in file.path.parents:
                        if Path(self.root or self.user_folder()) in folder.parents:
                            folder.rmdir()
