import os
import shlex
from functools import cached_property

from sidecar.install.edited_files import UserFile
from sidecar.install.entries import program_of
from sidecar.install.setup import ConfigPaths, Setup
from tests.sidecar.clients.made_up.hooks import HOOKS


class LineSetup(Setup):
    """Each line of the file is a word, such as an event or `tools`, and a command."""

    project_paths = ConfigPaths(".madeuprc", ".madeuprc")

    def user_paths(self):
        return ConfigPaths(*[os.path.expanduser("~/.madeuprc")] * 2)

    @cached_property
    def file(self):
        return UserFile(self.paths.hooks)

    def files(self):
        return [self.file]

    def install(self, program):
        self._set([*self._hook_lines(program), f"tools {shlex.join(program)} serve"])

    def uninstall(self):
        self._set([])

    def hook_programs(self):
        return [program for line in self.file.text.splitlines() if (program := _program(line, "hook"))]

    def server_program(self):
        return next(filter(None, (_program(line, "serve") for line in self.file.text.splitlines())), [])

    def has_current_hooks(self, program):
        return [line for line in self.file.text.splitlines() if _program(line, "hook")] == self._hook_lines(program)

    def _hook_lines(self, program):
        return [f"{hook.event} {shlex.join(program)} hook {self.name}" for hook in HOOKS]

    def _set(self, ours):
        kept = [line for line in self.file.text.splitlines() if not (_program(line, "hook") or _program(line, "serve"))]
        if (text := "".join(f"{line}\n" for line in [*kept, *ours])) != self.file.text:
            self.file.text, self.file.changes = text, ours or ["- our lines"]


def _program(line, subcommand):
    return program_of({"command": line.partition(" ")[2]}, subcommand)


SETUP = LineSetup
