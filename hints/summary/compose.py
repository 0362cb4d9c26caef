"""Composes the text that gives an agent its place back, each section in the richest form that there is room for."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from hints.situation import NO_SOURCES, Sources
from hints.summary import breakage, changes, conclusions, failures, landmarks, notes, opened_files, words, work
from hints.summary.checking import check_edits, with_commits
from hints.summary.section import Form, SectionContext
from hints.tokens import estimate
from store.code.model.view import CodeView
from store.sessions.session import Session

DEFAULT_TOKENS = 2000
"""The budget when a caller gives none. It equals the default of the `summary_tokens` setting."""
MAX_BYTES = 9500
"""Codex cuts a hook's text at 10,000 bytes of UTF-8, and Claude Code at as many characters, which are never more."""
HEADING = "# Where this session stands\nFrom Session Sidecar's journal. Only text in «» is the user's own."
SHORT_HEADING = "# Where this session stands"
ROOMY = 400
"""Tokens. A smaller summary has no room to explain itself."""

SECTIONS: tuple[Callable[[SectionContext], Iterable[Form]], ...] = (
    work.taken_over,
    words.rules,
    words.requests,
    landmarks.landmarks,
    changes.edited,
    changes.edited_elsewhere,
    failures.failing,
    breakage.unmended,
    conclusions.answers,
    conclusions.reports,
    conclusions.findings,
    changes.tried,
    conclusions.decisions,
    notes.remembered,
    work.todos,
    failures.test_command,
    failures.last_error,
    opened_files.last_place,
    opened_files.files_read,
    opened_files.looked_up,
    work.next_steps,
)
"""In order of worth, which is also their order on the page."""


class Summary(NamedTuple):
    text: str
    whole: bool
    """Whether every section is in its richest form."""


def summarize(session: Session, code: CodeView, sources: Sources = NO_SOURCES, max_tokens: int = DEFAULT_TOKENS) -> str:
    """Writes the recovery text, which is empty when there is nothing to restore.

    It does not say why it is given, because no compaction may have happened.
    """
    return Draft(session, code, sources).fit(max_tokens).text


def section_context(session: Session, code: CodeView, sources: Sources) -> SectionContext:
    """Sets a session against the disk. The recovery text and the report both start from this."""
    committed_at = max([session.commands.committed_at, *(commit["step"] for commit in session.repository.commits)])
    committed_at = max(committed_at, session.lineage.last_step + 1)  # Anyone may have committed those since.
    edits = with_commits(check_edits(session.edits, sources.disk), sources.disk, committed_at)
    return SectionContext(session, code, sources, edits)


class Draft:
    """Every form of every section, from which summaries of any size can be chosen."""

    def __init__(self, session: Session, code: CodeView, sources: Sources) -> None:
        context = section_context(session, code, sources)
        self._sections: list[list[Form]] = []
        for section in SECTIONS:
            with sources.containing(f"summary section {section.__name__}"):
                if forms := list(section(context)):
                    self._sections.append(forms)
        self._heading = (
            HEADING
            if session.rules.kept or (session.requests.kept and not session.requests.delegated)
            else SHORT_HEADING
        )

    def fit(self, max_tokens: int) -> Summary:
        """Takes each richer form, the worthiest first, if the whole still fits."""
        offers = [
            (form.worth, section, richness)
            for section, forms in enumerate(self._sections)
            for richness, form in enumerate(forms)
        ]
        chosen: dict[int, int] = {}
        refused: dict[int, int] = {}
        text = ""
        for _, section, richness in sorted(offers):
            if chosen.get(section, -1) < richness < refused.get(section, richness + 1):
                tried = self._render(chosen | {section: richness}, max_tokens)
                if len(tried.encode("utf-8", "replace")) <= MAX_BYTES and estimate(tried) <= max_tokens:
                    chosen[section], text = richness, tried
                else:
                    refused[section] = richness
        return Summary(text, all(chosen.get(at) == len(forms) - 1 for at, forms in enumerate(self._sections)))

    def _render(self, chosen: dict[int, int], max_tokens: int) -> str:
        forms = [self._sections[section][richness] for section, richness in sorted(chosen.items())]
        lines = [self._heading if max_tokens >= ROOMY else SHORT_HEADING]
        lines += [line for form in forms for line in form.lines]
        left_out = [form.left_out for form in forms if form.left_out]
        if any(section not in chosen for section in range(len(self._sections))):
            left_out.append("lesser sections")
        return "\n".join([*lines, f"Left out: {', '.join(left_out)}."] if left_out else lines)
