"""Answers `get_session_summary(search=…)` and `sidecar sessions --search`."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from hints.quoting import code, plain
from sidecar.tools.framework.arguments import DEFAULT_TOKENS
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.framework.results import Answer, Cut, Step
from sidecar.tools.past.code import CodeHistory
from sidecar.tools.past.last_change import VERBS
from sidecar.tools.past.result import Recollection, ShownHit
from store.errors import SidecarError
from store.memory.recall import source
from store.memory.recall.cache import Index, name_of, with_index
from store.memory.recall.changes import Change, Changes
from store.memory.recall.hits import CONCLUSION, EXCERPT, Hit
from store.memory.recall.search import Query, search
from store.sessions.storage import operations
from store.sessions.storage.journal import Journal

LOADING = "get_session_summary(earlier=ID) loads one, and takes it over if it is unfinished."
INDEXING_SECONDS = 10.0
"""An agent waits this long for a first search, which then answers from the latest sessions."""

FEWEST_HITS, HITS_BY_DEFAULT, MOST_HITS = 3, 5, 20
PROMPT = 200
SHOWN_WORDS = 8
BRIEF = 120


def search_answer(context: ToolContext, words: str, earlier: str) -> Answer:
    if earlier:
        raise SidecarError("Give either search, to find a session, or earlier, to load one.")
    limit = max(FEWEST_HITS, min(HITS_BY_DEFAULT * context.max_tokens // DEFAULT_TOKENS, MOST_HITS))
    whole = recollect(context, words, limit, LOADING, time.monotonic() + INDEXING_SECONDS)
    total = len(whole.hits)

    def build(hits: Sequence[ShownHit], count: int) -> Recollection:
        is_whole = count == total and hits is whole.hits
        cut = None if is_whole or not total else Cut(count, total, unit="hits", paged=False)
        return replace(whole, hits=list(hits[:count]), cut=cut)

    brief = [
        hit._replace(title="", prompt=plain(hit.prompt, BRIEF), excerpt="", files=hit.files[:2]) for hit in whole.hits
    ]
    bare = [hit._replace(conclusion="", files=[], commits=[]) for hit in brief]
    steps = [Step(partial(build, whole.hits), total, min(total, FEWEST_HITS))]
    return Answer([*steps, *(Step(partial(build, hits), total, min(total, 1)) for hits in (brief, bare))], words)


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
        return Recollection(words, [], 0, [], 0, 0, (), loading)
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
    found = search(index, journal, query._replace(changes=named), on_progress)
    latest = {change.session: change for change in reversed(named)}
    hits = [
        _shown(hit, latest.get(name_of(hit.session_id)) if at < found.changers else None, history, context)
        for at, hit in enumerate(found.hits)
    ]
    short_ids = [plain(source.short_id_of(journal, hit.session_id)) for hit in hits]
    absent = [] if found.changers else found.absent
    return Recollection(
        query.text, hits, found.matching, absent, found.unindexed, found.unused_words, short_ids, loading
    )


def _shown(hit: Hit, change: Change | None, history: CodeHistory, context: ToolContext) -> ShownHit:
    prompt, conclusion = plain(hit.prompt, PROMPT), plain(hit.conclusion, CONCLUSION + 40)
    excerpt = plain(hit.excerpt.text, EXCERPT) if hit.excerpt and hit.excerpt.kind not in ("file", "commit") else ""
    opening = excerpt.replace("**", "").strip("…#-* ")[: EXCERPT // 3]
    name = change and (f"{change.path}::{change.key}" if change.key else change.path)
    return ShownHit(
        session_id=hit.session_id,
        date=str(date.fromtimestamp(change.at if change else hit.at)),
        client=plain(hit.client),
        is_this_session=hit.session_id == context.key.session_id,
        was_rewound=hit.is_rewound,
        changed=f"{VERBS[change.change]} {code(name)}" if change and name else "",
        title=plain(hit.title, BRIEF),
        prompt=prompt,
        matched=[plain(word) for word in hit.words[:SHOWN_WORDS]],
        excerpt="" if opening in prompt.replace("**", "") or opening in conclusion else excerpt,
        excerpt_kind=hit.excerpt.kind if hit.excerpt else "",
        conclusion=conclusion,
        files=[history.edited_file(hit, path) for path in hit.files],
        total_files=hit.file_count,
        files_are_of_next_turn=hit.are_files_later,
        commits=[plain(commit, BRIEF) for commit in hit.commits],
        commits_are_of_later_turn=hit.are_commits_later,
    )
