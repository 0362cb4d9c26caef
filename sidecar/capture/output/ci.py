"""Reads the state of CI from what `gh` prints: tables of checks and runs, their JSON, and the logs of failed jobs."""

import json
import re
from collections.abc import Iterator, Sequence

from sidecar.capture.output.cleaning import readable, without_prefixes
from sidecar.capture.output.parsing import find
from store.sessions.commands.outcomes import name_checksum
from store.sessions.events import Problem, Run, RunScope

MAX_JOBS = 60
"""This many failed jobs are named, and as many that passed. All count for the outcome."""
FAILED = frozenset(["fail", "failure", "failed", "error", "timed_out", "x"])
PASSED = frozenset(["pass", "success", "✓"])

_NO_CHECK = r"(?i)bot\b|rabbit|review|copilot|\bcla\b|\bdco\b|deploy|release|publish|vercel|netlify|pages|codecov|label"
"""Jobs that judge or ship the change, and run no tests, builds or linters of the project."""
_ROWS = (
    r"(?m)^(?P<name>[^\t\n]+)\t(?P<state>pass|fail|pending|skipping)\t",  # gh pr checks
    r"(?m)^(?P<state>[X✓*]) (?P<name>.+?)(?: in [\dhms]+)? \(ID \d+\)$",  # gh run view, gh run watch
    r"(?m)^(?P<name>[^\t\n:]+): (?i:completed)\W+(?P<state>\w+)$",  # The usual --jq
)
_RUN_ROW = r"(?m)^\w+\t(?P<state>\w*)\t[^\t]*\t(?P<name>[^\t]+)\t(?P<branch>[^\t]+)\t[^\t]*\t(?P<id>\d+)"
_LOG_LINE = r"(?m)^(?P<name>[^\t\n]+)\t[^\t\n]*\t\ufeff?\d{4}-\d\d-\d\dT\S+Z (?P<error>##\[error\])?"


def ci_run(arguments: Sequence[str], output: str, *, is_whole: bool) -> Run | None:
    """Returns what a `gh` command with these arguments showed of CI, or None if it showed no job's outcome."""
    text = readable(output)
    number = next((word for word in arguments[2:] if word.isdecimal()), "")
    states, ids = _states(output, text)
    ids = ids or ([number] if number and arguments[0] == "run" else [])
    details: list[Problem] = []
    if "--log-failed" in arguments or "--log" in arguments:
        lines = [match for match in re.finditer(_LOG_LINE, text) if match["error"] or "--log-failed" in arguments]
        states = dict.fromkeys((match["name"] for match in lines), "fail")
        details = list(find(without_prefixes(text)).problems) if states else []
    states = {name: state.lower() for name, state in states.items() if not re.search(_NO_CHECK, name)}
    failed = [Problem("ci", subject=name) for name, state in states.items() if state in FAILED]
    passed = tuple(name_checksum(name) for name, state in states.items() if state in PASSED)
    if not failed and not passed:
        return None
    is_pull_request = arguments[0] == "pr"
    scope = RunScope("ci", "gh", package=number if is_pull_request else "", targets=tuple(ids[:8]) if failed else ())
    if is_pull_request:
        command = f"gh pr checks {number}".strip()
    else:
        command = f"gh run view {ids[0]} --log-failed" if ids else "gh run list"
    is_settled = len(failed) + len(passed) == len(states) or not any(map(_is_running, states.values()))
    outcome = True if failed else False if is_settled else None
    complete = is_whole and is_pull_request and outcome is False
    problems = (*failed[:MAX_JOBS], *details) if failed else ()
    return Run(
        command, (scope,), outcome, problems, len(failed[MAX_JOBS:]), complete=complete, passed=passed[:MAX_JOBS]
    )


def _states(output: str, text: str) -> tuple[dict[str, str], list[str]]:
    """Returns each job's latest state, and the ids of the workflow runs of those that failed."""
    rows = [match for pattern in _ROWS for match in re.finditer(pattern, text)]
    states = {match["name"]: match["state"] for match in rows}
    ids = re.findall(r"\tfail\t.*/actions/runs/(\d+)", text)
    runs = list(re.finditer(_RUN_ROW, text))
    if not states and len({run["branch"] for run in runs}) == 1:  # Other branches' failures are not this session's.
        latest = {run["name"]: run for run in reversed(runs)}
        states = {name: run["state"] for name, run in latest.items()}
        ids = [run["id"] for run in latest.values() if run["state"] in FAILED]
    for job in _jobs_in_json(output) if not states else ():
        name, state = (
            job.get("name") or job.get("context"),
            job.get("conclusion") or job.get("bucket") or job.get("state"),
        )
        if isinstance(name, str):
            states.setdefault(name, str(state or "pending"))
            if str(state).lower() in FAILED:
                ids += re.findall(r"/actions/runs/(\d+)", json.dumps(job))[:1]
    return states, list(dict.fromkeys(ids))


def _jobs_in_json(output: str) -> Iterator[dict[str, object]]:
    for part in [output] if output.lstrip().startswith(("{\n", "[\n")) else output.split("\n"):
        try:
            value = json.loads(part) if part.lstrip().startswith(("{", "[")) else None
        except (ValueError, RecursionError):
            continue
        if isinstance(value, dict):
            lists = (value.get(key) for key in ("statusCheckRollup", "jobs", "check_runs", "checks"))
            value = next((each for each in lists if isinstance(each, list)), [value])
        for job in value if isinstance(value, list) else ():
            if isinstance(job, dict) and ("conclusion" in job or "bucket" in job or "state" in job):
                yield job


def _is_running(state: str) -> bool:
    return state in ("", "*", "pending", "queued", "in_progress", "waiting", "cancelled")
