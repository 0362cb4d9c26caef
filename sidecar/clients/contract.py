"""Defines what a client's package provides, and the client-neutral form of a hook's payload.

A package holds up to five things:

- `CLIENT`, a `Client`, in its `__init__`;
- `hooks`, a module that fits `HookAdapter`;
- `setup`, a module whose `SETUP` is a subclass of `sidecar.install.setup.Setup`;
- optionally `transcript`, a module whose `READER` is a subclass of `TranscriptReader`;
- optionally `history`, a module for `sidecar import`. Its `stored_sessions(roots)` yields a `StoredSession` for each
  session that the client has kept, or raises `OSError`. It may leave out those that began outside the work trees
  `roots`, and need not.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from sidecar.capture.activity import Activity, Locator
from sidecar.capture.payloads import Payload, ToolCall, checksum, text
from store.records import NamedTuple
from store.sessions.events import Event, SessionKey

if TYPE_CHECKING:
    from hints.masking import Conversation

HookKind = Literal[
    "start", "prompt", "before", "after", "request", "stop", "subagent_start", "subagent_stop", "compaction", "end",
    "masking",
]  # fmt: skip
"""A session starts or has been compacted; the user speaks; a tool is about to run; it has run; a model is called; the
agent ends its turn; a subagent starts or ends its work; the client is about to summarise the conversation; it
closes the session; our plugin asks which old results to mask."""

_EDITING_VERBS = (
    "append apply copy create delete edit fix format insert modify move patch refactor rename replace save update write"
)
EDITING_TOOL = f".*({'|'.join(f'[{verb[0].upper()}{verb[0]}]{verb[1:]}' for verb in _EDITING_VERBS.split())}).*"
"""Matches the names of other servers' tools that may change a file. A hook for all would slow every call of ours."""


class Client(NamedTuple):
    """The facts about a client that are needed without loading the rest of its package."""

    title: str
    has_transcript: bool = False
    """Whether the package has a `transcript` module."""
    keeps_results: bool = False
    """Whether the model keeps seeing a tool's result until a compaction that our hooks are told of."""
    hides_subagents: bool = False
    """Whether a subagent's hooks look like its parent's, and none is heard when it starts."""
    call_id_field: str = ""
    """The field of an MCP request's `_meta` that holds the id which the hooks know the call by."""
    session_id_field: str = ""
    """The field of an MCP request's `_meta` that holds the session's id."""
    added_arguments: tuple[str, ...] = ()
    """The arguments that the client adds to a call of our tools."""
    server_session_variable: str = ""
    """The environment variable that names the session to a server which the client starts."""
    shell_session_variable: str = ""
    """The environment variable that names the session to a command which the agent runs."""
    plugin_variable: str = ""
    """The environment variable that is set when a plugin runs the hook, which tells that installation from another."""
    instruction_files: tuple[str, ...] = ()
    """The names of the files in which users keep instructions for this client. We never write them."""
    has_history: bool = False
    """Whether the package has a `history` module."""
    looks_up_sessions: bool = False
    """Whether that module has `stored_session(session_id)`, which stands in for a transcript that hooks could name."""
    has_sent: Callable[[Payload], bool | None] | None = None
    """Tells whether a payload is surely this client's, surely not, or (None) shows no sign either way.

    A client needs it if other programs run its hooks, or it runs another's."""
    recovers_late: bool = False
    """Whether the hook of a compaction is not heard, so that the recovery text goes with the next that is."""
    nests_subagents: bool = False
    """Whether a subagent's hooks name as their session the agent that started it, which may be a subagent too."""
    limits_context: bool = False
    """Whether the client cuts or replaces a hook's text at about 10,000 bytes."""
    server_tool_mark: str = ""
    """What the names of MCP servers' tools hold, and those of the client's own do not."""


class Registration(NamedTuple):
    """A hook that the installer sets up. Each costs a process, so there is none that we could do without."""

    event: str
    matcher: str = ""


class ClientSummary(NamedTuple):
    """The client's own summary of a compacted conversation, found among the messages of a model request."""

    position: int
    text: str
    following: Sequence[str]
    """The texts of the messages since."""


class HookInput(NamedTuple):
    """What a hook's payload means, in no client's terms."""

    kind: HookKind
    key: SessionKey
    cwd: str
    origin: str = ""
    """The client's id for this call or prompt."""
    transcript: str = ""
    events: Sequence[Event] = ()
    call: ToolCall | None = None
    seconds: float | None = None
    """How long the tool ran."""
    heard: bool = True
    """Whether a reply would reach the model."""
    summary: ClientSummary | None = None
    answer: str = ""
    """The agent's last message, at the end of a turn."""
    continued: bool = False
    """Whether a hook has already kept this turn from ending."""
    conversation: "Conversation | None" = None
    """The tool results that the model is being sent, when a plugin asks which to mask."""


class HookReply(NamedTuple):
    """What a hook has to say, in no client's terms."""

    context: str = ""
    """The text for the model. At the end of a turn, it continues that turn."""
    notice: str = ""
    """One line for the user, which the model does not see."""
    stubs: Mapping[str, str] | None = None
    """The line to put in place of each result that is to be masked now, by its id. It is None if masking is off."""


class HookAdapter(Protocol):
    """Translates between a client's hook protocol and ours. It does no I/O of its own."""

    HOOKS: Sequence[Registration]
    SHELL_TOOL: str

    def parse(self, payload: Payload) -> HookInput | None:
        """Reads a hook's payload. Returns None for one that is no business of ours."""

    def tool_activity(self, call: ToolCall, locator: Locator) -> Activity:
        """Says what a finished tool call did, as far as its own text shows."""

    def our_tool(self, name: str) -> str:
        """Returns the server's name for a tool that the client calls `name`, or nothing for any other tool."""

    def reply(self, payload: Payload, reply: HookReply) -> Payload | str:
        """Builds the hook output that delivers a reply: JSON, or plain text where the client takes that."""


def common_input(kind: HookKind, payload: Payload) -> HookInput:
    """Reads the fields that most clients spell alike."""
    key = SessionKey(text(payload, "session_id"), text(payload, "agent_id"))
    return HookInput(kind, key, text(payload, "cwd").partition("\0")[0], transcript=text(payload, "transcript_path"))


def stop_input(payload: Payload, answer: str) -> HookInput:
    """Reads the end of a turn, with the agent's last message."""
    return common_input("stop", payload)._replace(answer=answer, continued=payload.get("stop_hook_active") is True)


def context_reply(payload: Payload, reply: HookReply) -> Payload:
    """Builds the output by which most clients add a hook's text to the conversation, and show a line to the user."""
    if reply.stubs is not None:  # Only our own plugins ask for these.
        return {"stubs": reply.stubs}
    output = {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], "additionalContext": reply.context}}
    return {**(output if reply.context else {}), **({"systemMessage": reply.notice} if reply.notice else {})}


def decision_reply(payload: Payload, reply: HookReply, decision: str) -> Payload:
    """Builds the output for the end of a turn, in a client that continues a turn only on a `decision` not to stop."""
    refusal = {"decision": decision, "reason": reply.context} if reply.context else {}
    return {**refusal, **context_reply(payload, HookReply(notice=reply.notice))}


def call_fingerprint(tool: str, arguments: Payload, added: Collection[str] = ()) -> str:
    """Identifies a call alike in the hook and in the server, leaving out the arguments that a client `added`."""
    own = {name: value for name, value in arguments.items() if name not in added}
    return checksum(json.dumps([tool, own], sort_keys=True, default=str))
