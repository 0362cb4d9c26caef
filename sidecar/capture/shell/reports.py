"""Reads the output of runs that no command at hand names: those of background jobs and of logs."""

from sidecar.capture.output.cleaning import readable, without_prefixes
from sidecar.capture.output.keeping import as_failed
from sidecar.capture.output.parsing import ParsedOutput, find
from sidecar.capture.shell.outcome import error_lines
from store.sessions.events import Reported, Run, RunScope


def report_of(job: str, output: str, exit_code: int | None, *, shows_end: bool) -> Reported:
    """Reads the output of a command that is known only by its job's id or its log's name."""
    text = without_prefixes(readable(output))
    found = find(text) if output.strip() else ParsedOutput()
    kinds = dict.fromkeys([*(each.kind for each in found.totals), *(each.kind for each in found.problems)])
    run = Run("", tuple(RunScope(kind, "") for kind in kinds))
    has_passed = any(shows_end or not total.partial for total in found.totals)
    if any(total.failed for total in found.totals) or (found.problems and not has_passed):
        return Reported(job, exit_code, as_failed(run, found, is_whole=False), error_lines(output))
    if exit_code and not found.totals:
        from sidecar.capture.output.misuse import is_misuse

        return Reported(job, None if is_misuse(text) else exit_code, None, error_lines(output))
    return Reported(job, exit_code, run._replace(failed=False) if has_passed else None)
