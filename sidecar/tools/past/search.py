"""Answers `get_session_summary(search=…)` and `sidecar sessions --search`."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

from hints.quoting import code, plain
from sidecar.tools.framework.arguments import DEFAULT_TOKENS
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer, Cut, Step
from sidecar.tools.past.code import CodeHistory
from sidecar.tools.past.repository import subject_of
from sidecar.tools.past.result import Recollection, ShownHit
from store.code.model.words import has_unspaced
from store.errors import SidecarError
from store.memory.recall import source
from store.memory.recall.cache import Index, name_of, with_index
from store.memory.recall.changes import Change, Changes
from store.memory.recall.hits import CONCLUSION, EXCERPT, Hit
from store.memory.recall.search import Findings, Query, search
from store.memory.recall.terms import HASH, MAX_QUESTION, as_written
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal

LOADING = "To read one, add earlier=ID to this call; earlier=ID alone also takes over its unfinished work."
INDEXING_SECONDS = 10.0
"""An agent waits this long for a first search, which then answers from the latest sessions."""

FEWEST_HITS, HITS_BY_DEFAULT, MOST_HITS = 3, 5, 20
PROMPT = 200
SHOWN_WORDS = 8
BRIEF = 120


def search_answer(context: ToolContext, words: str) -> Answer:
    """Searches for the agent. A small budget drops the hits' detail before it drops the last of them."""
    limit = max(FEWEST_HITS, min(HITS_BY_DEFAULT * context.max_tokens // DEFAULT_TOKENS, MOST_HITS))
    whole = recollect(context, words, limit, LOADING, time.monotonic() + INDEXING_SECONDS)
    total = len(whole.hits)

    def step(form: Recollection, fewest: int) -> Step:
        def build(count: int) -> Recollection:
            is_cut = total and (count < total or form is not whole)
            cut = Cut(count, total, unit="hits", paged=False) if is_cut else None
            return replace(form, hits=form.hits[:count], cut=cut)

        return Step(build, total, min(total, fewest))

    brief = [
        hit._replace(title="", prompt=plain(hit.prompt, BRIEF), excerpt="", files=hit.files[:2]) for hit in whole.hits
    ]
    bare = [hit._replace(conclusion="", files=[], commits=[]) for hit in brief]
    least = replace(whole, hits=[hit._replace(prompt="") for hit in bare], absent_words=(), _loading="")
    forms = (replace(whole, hits=brief), replace(whole, hits=bare), least)
    return Answer([step(whole, FEWEST_HITS), *(step(form, 1) for form in forms)], words)


def recollect(
    context: ToolContext,
    words: str,
    limit: int,
    loading: str,
    deadline: float = float("inf"),
    on_progress: Callable[[int, int], None] | None = None,
) -> Recollection:
    """Searches the repository's sessions. `loading` tells the reader how to load one."""
    if not any(letter.isalnum() for letter in words):
        raise SidecarError("There is nothing to search for. Give words, an error, a file or a symbol.")
    journal = context.journal
    if journal is None or not os.path.exists(context.project.journal_path):
        return Recollection(words)
    journal.run(operations.drain_spool(context.project))
    query = Query(words.strip(), limit, context.key.session_id, is_code=len(words.split()) == 1, deadline=deadline)
    return with_index(context.project, partial(_recollect, context, journal, query, loading, on_progress))


def _recollect(
    context: ToolContext,
    journal: Journal,
    query: Query,
    loading: str,
    on_progress: Callable[[int, int], None] | None,
    index: Index,
) -> Recollection:
    changes = Changes(index, journal)
    changes.update()
    history = CodeHistory(context, journal, changes)
    named = history.changes_named_in(query.text)
    found, subject = search(index, journal, query._replace(changes=named), on_progress), ""
    if not found.matching and re.fullmatch(HASH, query.text):
        subject = subject_of(context.project.root, query.text)
        found = _committed_as(subject, index, journal, query) if subject else found
    latest = {change.session: change for change in reversed(named)}
    hits = []
    for hit in found.hits:
        change = latest.get(name_of(hit.session_id)) if found.changing or not hit.words else None
        shown = _shown(hit._replace(words=as_written(hit.words, query.text[:MAX_QUESTION])), history, context)
        hits.append(_as_change(shown, change, changes) if change else shown)
    # A pair of characters that no session has may merely straddle two words.
    absent = [word for word in found.absent if not has_unspaced(word)]
    return Recollection(
        query.text,
        hits,
        found_by="subject" if subject else "words" if found.question.words else "period",
        sessions_matching=found.matching,
        sessions_changing=found.changing,
        absent_words=[] if found.changing else absent,
        unindexed_sessions=found.unindexed,
        unused_words=found.question.left_out,
        lacks_renames=history.lacks_renames,
        unfollowed_namesakes=history.unfollowed,
        _short_ids=[plain(source.short_id_of(journal, hit.session_id)) for hit in hits],
        _loading=loading,
    )


def _committed_as(subject: str, index: Index, journal: Journal, query: Query) -> Findings:
    """Finds the sessions that made a commit with this subject. A quiet commit has no hash, and a rebased one a new."""
    found = search(index, journal, query._replace(text=subject, is_code=False))
    spelling = f"(?:[0-9a-f]+ )?{re.escape(subject)}"
    hits = [hit for hit in found.hits if any(re.fullmatch(spelling, commit) for commit in hit.commits)]
    return found._replace(hits=hits, matching=len(hits), absent=[])


def _as_change(hit: ShownHit, change: Change, changes: Changes) -> ShownHit:
    """Heads a hit with what its session did to the code that was asked about."""
    name, replaced = f"{change.path}::{change.key}" if change.key else change.path, changes.replaced_by(change)
    changed = f"{change.verb} {code(name)}" + f" in place of {code(replaced)}" * bool(replaced)
    hit = hit._replace(excerpt="", excerpt_kind="") if hit.excerpt_kind == "symbol" else hit
    return hit._replace(date=str(date.fromtimestamp(change.at)), changed=changed)


def _shown(hit: Hit, history: CodeHistory, context: ToolContext) -> ShownHit:
    prompt, conclusion = plain(hit.prompt, PROMPT), plain(hit.conclusion, CONCLUSION + 40)
    excerpt = plain(hit.excerpt.text, EXCERPT) if hit.excerpt and hit.excerpt.kind not in ("file", "commit") else ""
    opening = excerpt.replace("**", "").strip("…#-* ")[: EXCERPT // 3]
    excerpt = "" if opening in prompt.replace("**", "") or opening in conclusion else excerpt
    return ShownHit(
        session_id=hit.session_id,
        date=str(date.fromtimestamp(hit.at)),
        client=plain(hit.client),
        is_this_session=hit.session_id == context.key.session_id,
        was_rewound=hit.is_rewound,
        changed="",
        title=plain(hit.title, BRIEF),
        prompt=prompt,
        matched=[plain(word) for word in hit.words[:SHOWN_WORDS]],
        excerpt=excerpt,
        excerpt_kind=hit.excerpt.kind if hit.excerpt and excerpt else "",
        conclusion=conclusion,
        files=[history.edited_file(hit, path) for path in hit.files],
        total_files=hit.file_count,
        files_are_of_next_turn=hit.are_files_later,
        commits=[plain(commit, BRIEF) for commit in hit.commits],
        total_commits=hit.commit_count,
        commits_are_of_later_turn=hit.are_commits_later,
    )
