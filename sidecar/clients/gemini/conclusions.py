"""Reads a subagent's report and an approved plan from the results of gemini-cli's tools."""

import json

from sidecar.capture import actions
from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import ToolCall, items, text

_RESULT = "\nTermination Reason: GOAL\nResult:\n"


def report_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads the report of a subagent that reached its goal. The built-in ones wrap their words in JSON."""
    from sidecar.capture.answers import subagent_replied

    report = _shown(call).partition(_RESULT)[2]
    try:
        report = text(json.loads(report), "response", "SummaryOfFindings") or report
    except (ValueError, RecursionError):
        report = report.strip()
    return Activity(subagent_replied(report, text(call.arguments, "agent_name")))


def plan_activity(call: ToolCall, locator: Locator) -> Activity:
    """Reads the path of the plan that the user approved on leaving plan mode."""
    shown = _shown(call)
    path = shown.partition("plan is stored at: ")[2].partition("\n")[0].strip() if "Plan approved" in shown else ""
    return actions.used_plan("", path and (locator.locate(path) or path), "approved")


def _shown(call: ToolCall) -> str:
    return text(call.response, "llmContent") or "".join(
        text(part, "text") for part in items(call.response, "llmContent")
    )
