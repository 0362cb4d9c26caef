"""Turns one shell command and its output into events."""

import posixpath
import re
from zlib import crc32

from sidecar.capture.activity import ENDED, UNKNOWN, Activity, Ending, Locator, log_name
from sidecar.capture.shell.landmarks import landmarks
from sidecar.capture.shell.outcome import outcome_of
from sidecar.capture.shell.searching import paths_in, search_of
from sidecar.capture.shell.syntax import Command, Script, parse_script, seen_from_its_end
from sidecar.capture.shell.viewing import reads_of
from sidecar.capture.shell.writing import moves_branch, reach_of, writes_of
from store.redaction import redact_command
from store.sessions.events import Edited, Event, Read, Reported, Searched

MAX_PARSED = 200_000
"""Characters. What is longer is a file being written, whose name stands at the start."""
MAX_COMMAND = 1000
MAX_MENTIONS = 60
LOG_VIEWERS = ("cat", "grep", "head", "rg", "sed", "tail")
_REDACTED_SPAN = 20 * MAX_COMMAND
_CMDLET_NOUNS = ("-content", "-item", "-object")


def command_activity(
    command: str, output: str, exit_code: int | None, locator: Locator, ending: Ending = ENDED
) -> Activity:
    """Returns what a command did. `output` holds both streams; `exit_code` is None where the client sends none."""
    script = parse_script(command[:MAX_PARSED])
    readings = [(_file_events(each, command, output, locator), each) for each in _placings(script, locator)]
    events, pipelines = max(readings, key=lambda reading: _files_found(reading[0], locator))
    outcome = outcome_of(script._replace(pipelines=pipelines), output, exit_code, locator, ending)
    ran = outcome._replace(command=_without_bodies(command, script))
    steps = [step for pipeline in pipelines for step in pipeline]
    running = [*script.substituted, *steps]
    reach = "named" if any(map(moves_branch, running)) else reach_of(running)
    mentioned = [] if reach == "named" else _mentioned(running, output, locator)
    distinct = {(type(event), event): event for event in events}.values()
    marks = landmarks(steps, command, output, ending.has_ended and not (exit_code or ran.failed), locator)
    return Activity(
        [*distinct, *_reports(pipelines, output), *marks, ran], certain=False, reach=reach, mentioned=mentioned
    )


def _reports(pipelines: list[list[Command]], output: str) -> list[Reported]:
    """Returns what a look at one log file shows of the command that wrote it earlier."""
    viewers = [pipeline[0] for pipeline in pipelines if pipeline[0].program in LOG_VIEWERS]
    logs = {name for viewer in viewers for word in viewer.arguments if (name := log_name(word))}
    logs -= {log_name(path) for pipeline in pipelines for step in pipeline for path in step.outputs}
    if len(logs) != 1 or not output.strip():
        return []
    from sidecar.capture.shell.reports import report_of

    report = report_of(logs.pop(), output, None, shows_end=all(each.program in ("cat", "tail") for each in viewers))
    return [report] if report.run else []


def _placings(script: Script, locator: Locator) -> list[list[list[Command]]]:
    """Returns the pipelines as seen from each folder that the working directory may be.

    Claude Code reports that directory as the command left it, and other clients as the command found it.
    """
    if not script.folder or script.folder.startswith(("/", "~")) or UNKNOWN in script.folder:
        return [script.pipelines]
    descent = "/".join(part for part in posixpath.normpath(script.folder).split("/") if part not in (".", ".."))
    if not descent:
        return [script.pipelines, seen_from_its_end(script)]
    has_arrived = f"/{locator.locate('.')}".endswith(f"/{descent}")
    return [seen_from_its_end(script), script.pipelines] if has_arrived else [script.pipelines]


def _file_events(pipelines: list[list[Command]], line: str, output: str, locator: Locator) -> list[Event]:
    if any(step.program.lower().endswith(_CMDLET_NOUNS) for pipeline in pipelines for step in pipeline):
        from sidecar.capture.shell.cmdlets import as_posix

        pipelines = as_posix(pipelines, line[:MAX_PARSED])
    events: list[Event] = []
    for pipeline in pipelines:
        events += reads_of(pipeline, locator)
        events += filter(None, [search_of(pipeline, output, locator)])
        events += [edit for step in pipeline for edit in writes_of(step, locator)]
    return events


def _files_found(events: list[Event], locator: Locator) -> int:
    hits = sum(len(event.hits) for event in events if isinstance(event, Searched))
    return hits + sum(locator.is_file(event.path) for event in events if isinstance(event, Read | Edited))


def _mentioned(steps: list[Command], output: str, locator: Locator) -> list[str]:
    """Lists the paths among the words, inside inline scripts, and in what the programs printed."""
    spelled = [(word, step.folder) for step in steps for word in _path_words(step)]
    printed = [(line.rpartition(" ")[2], steps[-1].folder) for line in paths_in(output) if "." in line]
    located = (locator.locate(word, folder) for word, folder in list(dict.fromkeys(spelled + printed))[:MAX_MENTIONS])
    return list(dict.fromkeys(path for path in located if path))


def _path_words(step: Command) -> list[str]:
    words = [word for word in step.arguments if not word.startswith("-")]
    scripts = [text for text in [step.document, *words] if "'" in text or '"' in text]
    quoted = [word for text in scripts for word in re.findall(r"""["']([\w./@ -]{1,200}\.\w{1,8})["']""", text)]
    return [".", *quoted, *(word for word in words if word not in scripts)]


def _without_bodies(command: str, script: Script) -> str:
    """Returns the command with a checksum for each here-document, which is mostly a file's body and is not kept."""
    for body in script.documents:
        if body.strip():
            command = command.replace(f"\n{body}", f"\n[text {_checksum(body):08x}]\n", 1)
    return redact_command(command[:_REDACTED_SPAN])[:MAX_COMMAND]


def _checksum(body: str) -> int:
    """Checksums a short body without its secrets, since a guess at one could be tested against the result."""
    return crc32((redact_command(body) if len(body) <= MAX_COMMAND else body).encode())
