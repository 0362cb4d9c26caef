"""Checks our own side: the machine, the state folder, the settings, the journal, the index, manifests and the log."""

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from hints.quoting import plain
from hints.wording import counted
from sidecar import __version__
from sidecar.capture.transcripts.catchup import damaged_lines
from sidecar.delivery.tokenizer import cached_vocabulary
from sidecar.doctor.diagnosis import Diagnosis
from sidecar.state.logs import log_path
from store.code.db.health import OLDEST_SQLITE, examine_index, examine_sqlite
from store.code.db.schema import FORMAT, damage_marker
from store.code.languages.manifest_text import manifest_fault
from store.code.model.languages import is_manifest
from store.code.query.reader import open_index
from store.code.query.statistics import statistics
from store.code.query.worktree import read_text
from store.git import git_program
from store.project import PRIVATE, Project
from store.sessions.storage.journal import Journal, JournalError
from store.sessions.storage.repair import journal_problems
from store.settings import read_settings, settings_paths

RECENT = timedelta(days=1)
MANIFESTS_NAMED = 5


def check_machine(project: Project) -> Iterator[Diagnosis]:
    sqlite = examine_sqlite()
    versions = f"{__version__}, on Python {sys.version.split()[0]} with SQLite {sqlite.version}."
    if sqlite.is_sufficient:
        yield Diagnosis("ok", "program", versions)
    else:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        yield Diagnosis(
            "problem", "program", f"{versions} Install on a Python whose SQLite is {oldest} or later, with FTS5."
        )
    if not git_program():
        yield Diagnosis("note", "git", "Not on PATH, so there is no history and no uncommitted diff.")
    if cached_vocabulary(project.home) is None:
        yield Diagnosis(
            "note", "tokens", "Estimated, a little high. `sidecar doctor --fetch-tokenizer` makes them exact."
        )


def check_folder(project: Project) -> Iterator[Diagnosis]:
    home = Path(project.home)
    existing = next(path for path in (Path(project.state_dir), *Path(project.state_dir).parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        yield Diagnosis("problem", "state", f"{existing} is not a writable folder. Mend that, or set SIDECAR_HOME.")
    elif sys.platform != "win32" and home.exists() and stat.S_IMODE(home.stat().st_mode) & ~PRIVATE:
        yield Diagnosis("note", "state", f"Other users can look into {home}. `chmod 700` it.")
    else:
        yield Diagnosis("ok", "state", project.state_dir)


def check_settings(project: Project) -> Iterator[Diagnosis]:
    settings, problems = read_settings(project)
    yield from (Diagnosis("problem", "settings", problem) for problem in problems)
    if not problems:
        changed = [
            f"{name} = {value}" for name, value in settings._asdict().items() if value != settings._field_defaults[name]
        ]
        yield Diagnosis(
            "ok", "settings", f"{', '.join(changed) or 'The defaults'}; change them in {settings_paths(project)[0]}."
        )


def check_journal(project: Project) -> Iterator[Diagnosis]:
    yield from (Diagnosis("problem", "journal", problem) for problem in journal_problems(project))
    sessions, damaged = [], 0
    try:
        if os.path.exists(project.journal_path):
            with Journal(project) as journal:
                known = journal.sessions()
                damaged = sum(damaged_lines(journal, info.key) for info in known)
            sessions = [info for info in known if not info.key.agent_id]
    except JournalError:
        return  # Its cause is among the problems above.
    if not sessions:
        yield Diagnosis("note", "journal", "No session has been recorded in this project yet.")
        return
    latest = f"{sessions[0].client or 'unknown client'}, {datetime.fromtimestamp(sessions[0].updated):%Y-%m-%d %H:%M}"
    yield Diagnosis("ok", "journal", f"{counted(len(sessions), 'session')}; the latest: {latest}.")
    if damaged:
        text = f"Skipped {counted(damaged, 'damaged line')}. What no hook saw of those is missing from summaries."
        yield Diagnosis("note", "transcripts", text)


def check_index(project: Project) -> Iterator[Diagnosis]:
    path = project.index_path
    version, is_sound = examine_index(path)
    if version > FORMAT:
        yield Diagnosis(
            "problem", "index", f"{path} is from a newer version. Upgrade, or delete it: it is only a cache."
        )
    elif not is_sound:
        with suppress(OSError):
            Path(damage_marker(path)).touch()
        yield Diagnosis("problem", "index", "It is damaged. `sidecar index` rebuilds it, as will the next session.")
    elif version < FORMAT:
        yield Diagnosis("note", "index", "Not built yet. The server builds it by itself; `sidecar index` does it now.")
    else:
        with closing(open_index(project)) as reader:
            counts = statistics(reader)
        text = f"{counts.files:,} files and {counts.symbols:,} symbols of {project.root}. {counts.warning}"
        yield Diagnosis("note" if counts.warning else "ok", "index", text.strip())


def check_manifests(project: Project) -> Iterator[Diagnosis]:
    """Names the manifests that do not parse. That is only a note: a template or a fixture may be meant not to."""
    with closing(open_index(project)) as reader:
        paths = [file.path for file in reader.files() if is_manifest(file.path) and not file.is_test]
    faults = [(path, fault) for path in paths if (fault := manifest_fault(path, read_text(project, path) or ""))]
    for path, fault in faults[:MANIFESTS_NAMED]:
        yield Diagnosis("note", "manifests", f"Mend {plain(path)}, which is passed over: {plain(fault)}.")
    if len(faults) > MANIFESTS_NAMED:
        yield Diagnosis("note", "manifests", f"And {len(faults) - MANIFESTS_NAMED} more that do not parse.")


def check_log(project: Project) -> Iterator[Diagnosis]:
    path = log_path(project.home)
    failures = list(_failures_since(path, datetime.now(UTC) - RECENT))
    if failures:
        yield Diagnosis(
            "problem",
            "failures",
            f"{len(failures)} in the last day, the latest: {plain(failures[-1])}. The details are in {path}; once the "
            "cause is mended, delete that file to clear this.",
        )
    else:
        yield Diagnosis("ok", "failures", "None in the last day.")


def _failures_since(path: str, since: datetime) -> Iterator[str]:
    try:
        lines = Path(path).read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        return
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):
            entry = json.loads(line)
            if entry["level"] == "error" and datetime.fromisoformat(entry["timestamp"]) > since:
                cause = str(entry.get("exception") or entry.get("error") or "").strip().rpartition("\n")[2]
                yield f"{entry['event']} ({cause})" if cause else entry["event"]
