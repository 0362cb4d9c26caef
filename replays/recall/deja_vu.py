"""Runs the peer, deja-vu, on conversations that are laid out in a scratch home as their clients would have them."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from replays.conversations.checkpoints import Conversation
from store.errors import SidecarError

PLACES = {
    "claude": ".claude/projects/-project/{}.jsonl",
    "codex": ".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{}.jsonl",
    "gemini": ".gemini/tmp/project/chats/session-{}.json",
}
SECONDS = 600


def deja_vu_answers(
    program: str, conversations: Sequence[Conversation], questions: Sequence[str]
) -> Iterator[list[str]]:
    """Yields the sessions that the peer returns for each question, the best first."""
    with TemporaryDirectory() as home:
        sessions: dict[str, str] = {}
        for each in (each for each in conversations if each.client in PLACES):
            path = Path(home, PLACES[each.client].format(f"{len(sessions):036}"))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(each.transcript)
            sessions[str(path)] = each.session.id
        for question in questions:
            hits = _search(program, home, question)
            yield list(dict.fromkeys(sessions.get(hit["session"].get("path", ""), "") for hit in hits))


def _search(program: str, home: str, question: str) -> list[dict[str, dict[str, str]]]:
    environment = {"HOME": home, "USERPROFILE": home, "DEJA_OFFLINE": "1"}
    command = [program, "search", "--json", "--no-embed", question]
    try:
        done = subprocess.run(command, env=environment, cwd=home, capture_output=True, timeout=SECONDS, check=True)
        return json.loads(done.stdout)["hits"] or []
    except (OSError, subprocess.SubprocessError, ValueError, KeyError, TypeError) as error:
        raise SidecarError(f"{program} gave no answer ({error}). Give deja-vu's program, `deja`.") from error
