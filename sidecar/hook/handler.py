"""Puts a hook's steps in order, for each kind of payload. It knows no client's format."""

from collections.abc import Sequence

from sidecar.capture.payloads import ToolCall
from sidecar.clients.contract import ClientSummary, HookReply
from sidecar.hook.capturing import captured, overlooked_edits
from sidecar.hook.context import OWED_BRIEFING, HookContext
from sidecar.hook.recording import announcement, is_first_to, note_end, record, record_derived
from sidecar.hook.upkeep import expire_sessions, learn_lessons
from store.sessions.events import Answered, Compacted, Event, Planned, Ran, Reshaped, Started
from store.sessions.session import Session
from store.sessions.storage import operations
from store.sessions.storage.entries import all_redacted, storable

OWED = "owed start"
"""The mark of a start at which the model could not hear us, and whose text goes with the next prompt."""
OWED_RECOVERY = "owed recovery"
"""The mark of a compaction at which the model could not hear us. It holds the time of that compaction."""


def handle(hook: HookContext) -> HookReply:
    """Does a hook's work, and returns what there is to say."""
    if conversation := hook.input.conversation:
        if not hook.settings.mask_old_results:
            return HookReply()
        from sidecar.hook.masking import next_stubs

        return HookReply(stubs=next_stubs(hook, conversation))
    context = _text_for_model(hook)
    if hook.client.recovers_late and hook.input.kind in ("prompt", "after"):
        context = "\n".join(filter(None, [_owed_recovery(hook), context]))
    if context and hook.client.limits_context:
        from sidecar.hook.limit import within_limit

        context = within_limit(context)
    return HookReply(context, " ".join(hook.notices))


def _text_for_model(hook: HookContext) -> str:
    call = hook.input.call
    if hook.input.kind == "stop":
        return _at_stop(hook)
    if hook.input.kind == "subagent_start":
        from sidecar.hook.standing_rules import brief_subagent

        return brief_subagent(hook)
    if hook.input.kind == "compaction" and hook.input.heard:
        from sidecar.hook.concluding import summary_request

        return summary_request(hook)
    if hook.input.kind == "end":
        note_end(hook)
    elif hook.input.kind == "compaction":
        if record(hook, hook.input.events):
            hook.journal.set_mark(hook.key, OWED_RECOVERY, hook.envelope.at)
    elif hook.input.kind == "subagent_stop":  # Any reply would make the subagent go on.
        record(hook, hook.input.events)
    elif hook.input.kind == "before" and call:
        _before_call(hook, call)
    elif hook.input.summary:
        return _with_summary(hook, hook.input.summary)
    elif hook.activity.events and call:
        return _after_call(hook, call)
    elif (events := all_redacted(hook.locator.with_digests(hook.activity.events))) and record(hook, events):
        return _between_calls(hook, events)
    return ""


def _before_call(hook: HookContext, call: ToolCall) -> None:
    is_ours = hook.adapter.our_tool(call.name)
    if is_ours or call.name == hook.adapter.SHELL_TOOL:
        hook.journal.run(operations.announce(announcement(hook, call)))
    if is_ours:  # A rewind shows only now, and the tool must not say "as sent before".
        from sidecar.hook.catching_up import read_transcript

        read_transcript(hook)


def _after_call(hook: HookContext, call: ToolCall) -> str:
    folded = hook.journal.run(operations.load(hook.project, hook.key))
    events, revisions = captured(hook, call, folded.session)
    if not record(hook, events):
        return ""
    step = folded.session.now.step
    if hook.key.agent_id and step == 1 and not folded.session.now.turn:  # It has been briefed, and its task is unread.
        step = 0
    if step == 0:  # Hooks that were installed in mid-session.
        from sidecar.hook.catching_up import caught_up_session

        folded = caught_up_session(hook)
    else:
        folded.session.apply_all(events)
    loaded_with = 0 if step else len(events)
    learn_lessons(hook, folded.session, step)
    if any(isinstance(event, Answered) for event in events):
        _keep_lasting_rules(hook, folded.session, events)
    if revisions:
        from sidecar.hook.checking import check_breakage

        events += check_breakage(hook, folded.session, revisions)
    if hook.peers:
        hook.peers.claim(events)
    if hook.peers and hook.settings.hints != "off":
        hook.peers.note_sweeps(folded.session, events, hook.input.seconds)
    if not hook.input.heard:
        return ""
    events += _checked_at_sign(hook, folded.session, events)
    from sidecar.hook.speaking import speak

    said = [_owed_briefing(hook, folded.session), speak(hook, folded, events, events[loaded_with:])]
    if hook.settings.hints != "off" and any(isinstance(event, Reshaped) for event in events):
        from sidecar.hook.overtaken import withdrawal

        said.append(withdrawal(hook, folded.session, events))
    return "\n".join(filter(None, said))


def _owed_briefing(hook: HookContext, session: Session) -> str:
    if hook.client.hides_subagents and (tool := hook.journal.mark(hook.key, OWED_BRIEFING)):
        from sidecar.hook.standing_rules import brief_late

        return brief_late(hook, session, tool)
    return ""


def _owed_recovery(hook: HookContext) -> str:
    """Returns the recovery text for a compaction that has begun since the last hook that was heard."""
    if not (at := hook.journal.mark(hook.key, OWED_RECOVERY)):
        return ""
    hook.journal.set_mark(hook.key, OWED_RECOVERY, None)
    return _between_calls(hook, [Compacted()]) if is_first_to(hook, f"recover-{at}") else ""


def _between_calls(hook: HookContext, events: Sequence[Event]) -> str:
    """Handles a start, a prompt or a compaction, whose events are in the journal."""
    start = next((event for event in events if isinstance(event, Started)), None)
    if start:
        expire_sessions(hook)
    if start and start.source == "clear":
        from sidecar.peers.clearing import end_cleared

        end_cleared(hook.journal, hook.key, hook.envelope.client, storable(hook.project.root), hook.envelope.at)
    if start and start.source == "resume" and hook.client.recovers_late:  # The text is given now.
        hook.journal.set_mark(hook.key, OWED_RECOVERY, None)
    if start and not hook.input.heard:
        hook.journal.set_mark(hook.key, OWED, start.source)
        return ""
    if hook.input.kind == "prompt" and (source := hook.journal.mark(hook.key, OWED)):
        hook.journal.set_mark(hook.key, OWED, None)
        start = Started(source)
        events = [start, *events]
    from sidecar.delivery.deliver import calls_for_recovery
    from sidecar.hook.catching_up import caught_up_session
    from sidecar.hook.speaking import speak

    folded = caught_up_session(hook)
    session = folded.session
    learn_lessons(hook, session, session.now.step - len(events))
    _keep_lasting_rules(hook, session, events)
    if calls_for_recovery(events):  # That is rare enough to pay for what other hooks have no time for.
        from sidecar.hook.checking import check_breakage

        record_derived(hook, session, overlooked_edits(hook, session))
        check_breakage(hook, session, {})
    pointer = ""
    if start and start.source in ("startup", "clear"):
        from sidecar.hook.unfinished import unfinished_work

        pointer = unfinished_work(hook)
    return "\n".join(filter(None, [pointer, speak(hook, folded, events)]))


def _keep_lasting_rules(hook: HookContext, session: Session, events: Sequence[Event]) -> None:
    if session.rules.lasting and hook.input.kind != "request":  # A model request's hook cannot tell the user.
        from sidecar.hook.standing_rules import keep_lasting_rules

        keep_lasting_rules(hook, session, events)


def _at_stop(hook: HookContext) -> str:
    """Handles the end of a turn. Any text that it returns continues the turn."""
    from sidecar.hook.concluding import record_answer

    if not record_answer(hook):
        return ""
    session = hook.journal.session(hook.key)
    has_new_edits = session.edits.last_step > session.checks.turn_end_step
    if not (has_new_edits or session.checks.is_continuing or session.contracts.unmended):
        return ""
    if hook.settings.finish_check == "off":
        return ""
    from sidecar.hook.finishing import check_at_turn_end

    return check_at_turn_end(hook, session)


def _checked_at_sign(hook: HookContext, session: Session, events: Sequence[Event]) -> list[Event]:
    """Checks the session's edits if a tool call is a sign of finishing, and there is something new to say."""
    if not any(isinstance(event, Ran | Planned) for event in events) or hook.settings.hints == "off":
        return []
    has_new_edits = session.edits.last_step > session.checks.step
    if not (has_new_edits or session.contracts.unmended):
        return []
    from hints.finish import finishing_sign

    occasion = finishing_sign(session, events)
    if occasion is None or (occasion == "tests" and not has_new_edits):
        return []
    from sidecar.hook.finishing import check_at_sign

    return check_at_sign(hook, session, occasion, events)


def _with_summary(hook: HookContext, summary: ClientSummary) -> str:
    """Handles a model request that holds the client's summary, which may be a new one."""
    from sidecar.hook.client_summary import SummaryWatch

    watch = SummaryWatch(hook.journal, hook.key, summary)
    text = watch.standing_text()
    if text is None and record(hook, [Compacted()]):
        text = _between_calls(hook, [Compacted()])
        watch.remember(text)
    return text or ""
