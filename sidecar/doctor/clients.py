"""Checks what each client has been told about us. It reads their settings, and never runs what those name."""

import shutil
from collections.abc import Iterator

from sidecar.clients.table import CLIENTS, client_setup, examined_setup
from sidecar.doctor.diagnosis import Diagnosis
from sidecar.install.entries import NOT_ON_PATH, ON_PATH
from sidecar.install.setup import Setup
from store.errors import SidecarError
from store.project import Project


def check_clients(project: Project) -> Iterator[Diagnosis]:
    diagnoses = [diagnosis for name in CLIENTS for diagnosis in _check_client(name, project)]
    yield from diagnoses
    if all(diagnosis.level == "note" for diagnosis in diagnoses):
        yield Diagnosis("problem", "clients", f"No client is set up. Run `sidecar install {'|'.join(CLIENTS)}`.")


def _check_client(name: str, project: Project) -> list[Diagnosis]:
    user, local = client_setup(name, None), examined_setup(name, project.root)
    setups = [user] if local.shadows_user else [user, local]
    try:
        installed = [setup for setup in setups if setup.is_installed()]
        has_plugin = any(setup.has_plugin() for setup in setups)
        if not installed and not has_plugin:
            return [Diagnosis("note", user.title, f"Not set up; `sidecar install {name}` does it.")]
        switches = [
            Diagnosis("problem", user.title, f"`{setting}` in {path} turns our {part} off. Change or remove it.")
            for setup in setups
            for setting, path, part in setup.off_switches()
        ]
        diagnoses = [_check_setup(setup) for setup in installed]
    except SidecarError as error:
        return [Diagnosis("problem", user.title, str(error))]
    if has_plugin:
        diagnoses.append(_check_plugin(user, is_alone=not installed))
    if user.next_step and installed:
        diagnoses.append(Diagnosis("note", user.title, user.next_step))
    return diagnoses + switches


def _check_setup(setup: Setup) -> Diagnosis:
    mend = f"Run `sidecar install {setup.name}{' --project' if setup.root else ''}`."
    hooks, server = setup.hook_programs(), setup.server_program()
    if fault := setup.unreadable():
        return Diagnosis("problem", setup.title, fault)
    if not hooks:
        return Diagnosis("problem", setup.title, f"The hooks are missing from {setup.paths.hooks}. {mend}")
    if not server:
        return Diagnosis("problem", setup.title, f"The server is missing from {setup.paths.server}. {mend}")
    if setup.root and (diagnosis := _check_sharing(setup, [server, *hooks], mend)):
        return diagnosis
    for program in [server, *hooks]:
        if not shutil.which(program[0]):
            return Diagnosis("problem", setup.title, f"Its settings run {program[0]}, which is gone. {mend}")
    if not setup.has_current_hooks(server):
        if setup.has_essential_hooks():
            text = f"The hooks in {setup.paths.hooks} work, but lack what this version adds. {mend}"
            return Diagnosis("ok", setup.title, text)
        return Diagnosis("problem", setup.title, f"The hooks in {setup.paths.hooks} are out of date. {mend}")
    if server != setup.program:
        return Diagnosis("ok", setup.title, f"Set up with another copy, {server[0]}. To use this one instead: {mend}")
    return Diagnosis("ok", setup.title, f"{len(hooks)} hooks and the server, in {setup.paths.hooks}.")


def _check_sharing(setup: Setup, programs: list[list[str]], mend: str) -> Diagnosis | None:
    """Checks that a project's entries, which may come from a teammate, run on this machine and would on any other."""
    if local := next((program[0] for program in programs if program != list(ON_PATH)), ""):
        works = all(shutil.which(program[0]) for program in programs) and setup.has_essential_hooks()
        where = "which teammates may not have" if shutil.which(local) else "which is not on this machine"
        text = f"The project's settings run {local}, {where}. {mend} It writes entries that work for everyone."
        return Diagnosis("ok" if works else "problem", setup.title, text)
    if not shutil.which(ON_PATH[0]):
        return Diagnosis("problem", setup.title, f"The project's settings run {NOT_ON_PATH}")
    return None


def _check_plugin(setup: Setup, *, is_alone: bool) -> Diagnosis:
    if not is_alone:
        text = f"The plugin is there too. Nothing is recorded twice, but one will do: `sidecar uninstall {setup.name}`."
        return Diagnosis("note", setup.title, text)
    if not shutil.which("sidecar"):
        text = f"The plugin runs `sidecar`, which is not on PATH. Add it, or run `sidecar install {setup.name}`."
        return Diagnosis("problem", setup.title, text)
    return Diagnosis("ok", setup.title, "Set up by the plugin.")
