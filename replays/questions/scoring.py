"""Asks each question of `explore` and of a scripted grep-and-read, and counts the tokens spent to reach the answer.

Both are credited with the answer once they have shown source from a right file. Both know when to stop, which
flatters the grep: a real agent cannot tell a wrong file so cheaply.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from hints.situation import Sources
from sidecar.tools.framework.answering import draft
from sidecar.tools.framework.arguments import check
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.table import tool_named
from store.code.query.reader import open_index
from store.code.search.question import parse_question
from store.errors import SidecarError
from store.project import Project
from store.sessions.events import SessionKey
from store.sessions.session import Session
from store.settings import Settings

TOP = 5
LISTED_FILES = 100
"""The scripted grep lists as many paths as the clients' own search tools print."""
READ_LINES = 100
MAX_READS = 20


class Asked(NamedTuple):
    project: str
    question: str
    files: list[str]
    symbol: str


class QuestionScore(NamedTuple):
    asked: Asked
    rank: int | None
    """This is the rank of the first match in a right file, from 1."""
    tokens: int
    grep_rank: int | None
    grep_tokens: int

    @property
    def hit(self) -> bool:
        return self.rank is not None and self.rank <= TOP

    @property
    def grep_hit(self) -> bool:
        return self.grep_rank is not None and self.grep_rank <= TOP


def read_questions(path: Path) -> list[Asked]:
    questions = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                fields = json.loads(line)
                questions.append(
                    Asked(fields["project"], fields["question"], fields["files"], fields.get("symbol", ""))
                )
        except (ValueError, KeyError, TypeError) as error:
            raise SidecarError(
                f"{path}, line {number}: write one JSON object with project, question and files ({error!r})."
            ) from error
    return questions


def score(
    project: Project, questions: list[Asked], settings: Settings, count: Callable[[str], int]
) -> Iterator[QuestionScore]:
    with closing(open_index(project, strict=True)) as reader:
        context = ToolContext(project, reader, Session(), SessionKey(""), settings, Sources(), 2000)
        code = [file.path for file in reader.files() if file.language and not file.is_test and not file.skipped]
        texts = {path: context.read(path) or "" for path in code}
        lowered = {path: text.lower() for path, text in texts.items()}
        for asked in questions:
            roots = [concept.root for concept in parse_question(asked.question, reader).concepts]
            yield QuestionScore(
                asked, *_explore(context, asked, count), *_grep_and_read(asked, roots, texts, lowered, count)
            )


def _explore(context: ToolContext, asked: Asked, count: Callable[[str], int]) -> tuple[int | None, int]:
    """Scores one `explore`, then a read at each match in turn, just as the grep reads."""
    fitted = draft(check(tool_named("explore"), {"area": asked.question}), context, "").fitted
    spent = count(fitted.text)
    for rank, match in enumerate(getattr(fitted.result, "matches", ()), 1):
        spent += count(_window(context.read(match.file_path) or "", match.line))
        if match.file_path in asked.files:
            return rank, spent
    return None, spent


def _grep_and_read(
    asked: Asked, roots: list[str], texts: dict[str, str], lowered: dict[str, str], count: Callable[[str], int]
) -> tuple[int | None, int]:
    """Scores one `grep -ic` of production code for each word, then reads of the files with the most words and hits."""
    hits = {root: {path: n for path, text in lowered.items() if (n := text.count(root))} for root in roots}
    spent = sum(count("\n".join(f"{p}:{n}" for p, n in list(found.items())[:LISTED_FILES])) for found in hits.values())

    def promise(path: str) -> tuple[int, float]:
        mine = [found for found in hits.values() if path in found]
        return len(mine), sum(found[path] / len(found) for found in mine)

    rarest = re.compile("|".join(map(re.escape, sorted(roots, key=lambda root: len(hits[root]))[:2])))
    for rank, path in enumerate(sorted(texts, key=promise, reverse=True)[:MAX_READS], 1):
        first = rarest.search(lowered[path])
        spent += count(_window(texts[path], lowered[path].count("\n", 0, first.start() if first else 0) + 1))
        if path in asked.files:
            return rank, spent
    return None, spent


def _window(text: str, line: int) -> str:
    return "\n".join(text.split("\n")[line - 1 : line - 1 + READ_LINES])
