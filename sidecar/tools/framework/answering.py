"""Turns a checked request into the text that goes back and the events to journal.

It knows no transport and no thread.
"""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NamedTuple

from hints.advice import advise
from sidecar.delivery.tokenizer import token_counter
from sidecar.tools.framework.arguments import Request
from sidecar.tools.framework.budget import Fitted, clip, fit
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.errors import UnknownSymbolError
from sidecar.tools.framework.results import Answer, Frame, Step
from store.errors import SidecarError
from store.sessions.events import Event, Queried

HINT_SHARE = 0.4
"""A hint may take this share of `max_tokens`. A longer hint waits for a roomier answer."""
JOURNALLED_SYMBOLS = 40
JOURNALLED_FILES = 300
JOURNALLED_SUBJECT = 300


class Reply(NamedTuple):
    text: str
    failed: bool = False


class FittedAnswer(NamedTuple):
    """Holds an answer fitted to its budget. Nothing has been recorded yet, so it can be thrown away."""

    answer: Answer
    steps: list[Step]
    frame: Frame
    fitted: Fitted

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(self.fitted.result.files())) if self.fitted.result else []


class Finished(NamedTuple):
    reply: Reply
    events: Sequence[Event] = ()
    sources: Sequence[str] = ()


def draft(request: Request, context: ToolContext, notice: str) -> FittedAnswer:
    module, _, name = request.tool.run.partition(":")
    run: Callable[..., Answer] = getattr(import_module(f"sidecar.tools.{module}"), name)
    answer = run(context, **request.arguments)
    steps, frame = list(answer.steps), Frame(request.as_json, f"{request.remark} {notice}".strip())
    return FittedAnswer(
        answer, steps, frame, fit(steps, frame, request.max_tokens, token_counter(context.project.home))
    )


def finish(
    request: Request, context: ToolContext, first: FittedAnswer, apply: Callable[[Sequence[Event]], list[Event]]
) -> Finished:
    """Adds the hint, which depends on what the answer shows and may in turn push some of that out."""
    events = apply([*first.answer.events, _queried(request, first)])
    room = int(request.max_tokens * HINT_SHARE)
    hints = advise(context.session, events, context.code, context.settings, sources=context.sources, max_tokens=room)
    fitted = first.fitted
    if hints:
        frame = first.frame._replace(hint=_one_line([hint.text for hint in hints]))
        hinted = fit(first.steps, frame, request.max_tokens, token_counter(context.project.home))
        if "session_hint" in hinted.text:
            fitted = hinted
            events[-1:] = [_queried(request, first._replace(fitted=hinted)), *hints]
    return Finished(Reply(fitted.text), events, list(fitted.result.sources()) if fitted.result else [])


def argument_error(error: SidecarError, given: Mapping[str, object]) -> Reply:
    """Words an error from before the arguments were accepted, in the format that they ask for."""
    as_json = str(given.get("format")).strip().lower() == "json"
    return Reply(Frame(True).json({"error": str(error)}, None) if as_json else str(error), failed=True)


def error_reply(error: SidecarError, request: Request, home: str, notice: str = "") -> Reply:
    """Words an error in the format that was asked for, and within the budget like any answer."""
    notice = f"{request.remark} {notice}".strip()
    frame, count = Frame(request.as_json, notice), token_counter(home)
    if frame.as_json and isinstance(error, UnknownSymbolError):
        text = frame.json({"error": error.summary, "alternatives": error.alternatives}, None)
        if count(text) <= request.max_tokens:
            return Reply(text, failed=True)
    message = f"{notice}\n{error}".lstrip()

    def wrap(part: str) -> str:
        return Frame(True).json({"error": part}, None) if frame.as_json else Frame(False).text(part, None)

    return Reply(clip(message, wrap, request.max_tokens, count), failed=True)


def _one_line(texts: Sequence[str]) -> str:
    """Joins hints into one line, with a semicolon where one lacks a stop.

    A note may end without a stop, and would then run into the next line.
    """
    *first, last = "\n".join(texts).splitlines()
    return " ".join([*(line if line.endswith((".", ":", "!", "?")) else f"{line};" for line in first), last])


def _queried(request: Request, shown: FittedAnswer) -> Queried:
    answer, result = shown.answer, shown.fitted.result
    symbols = list(dict.fromkeys(result.symbols())) if result else []
    return Queried(
        request.tool.name,
        answer.subject[:JOURNALLED_SUBJECT],
        answer.target,
        tuple(symbols[:JOURNALLED_SYMBOLS]),
        tuple((shown.files if answer.files is None else answer.files)[:JOURNALLED_FILES]),
        shown.fitted.tokens,
    )
