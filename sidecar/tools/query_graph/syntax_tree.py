"""Answers the question about one file's syntax tree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hints.quoting import plain
from hints.wording import counted
from sidecar.tools.framework.results import Answer, Result
from sidecar.tools.lookup.paths import missing_path
from sidecar.tools.query_graph.question import Question
from store.code.analysis.syntax import EnclosingNode, NodeQuery, SyntaxNode, find_nodes
from store.code.model.languages import SHEBANG_BYTES, language_of
from store.errors import SidecarError

POSITION = re.compile(r"([1-9]\d{0,8})(?:[:,]\s*(\d{1,9}))?")


@dataclass(frozen=True)
class SyntaxResult(Result):
    file_path: str
    summary: str
    nodes: Sequence[SyntaxNode]

    def text(self) -> str:
        lines = [f"{plain(self.file_path)}: {self.summary}"]
        above: list[EnclosingNode] = []
        for node in self.nodes:
            if node.ancestors != above:
                above = node.ancestors
                lines.append("in " + " < ".join(" ".join(filter(None, map(str, each))) for each in above))
            span = f"{node.line}:{node.column}" + f"-{node.end_line}" * (node.end_line > node.line)
            lines.append(f"  {span} {node.type}{f' @{node.capture}' * bool(node.capture)}: {node.text}")
        return "\n".join(lines)

    def files(self) -> Iterable[str]:
        return [self.file_path]


def syntax(question: Question) -> Answer:
    context = question.context
    path = context.path(question.needed("path"))
    if context.code.files(path):
        raise SidecarError(f"{plain(path or '.')!r} is a folder. The syntax query takes one file as `path`.")
    source = context.read(path)
    if source is None:
        raise missing_path(context, question.path)
    if not (language := language_of(path, source[:SHEBANG_BYTES].encode(errors="replace"))):
        raise SidecarError(f"There is no parser for {plain(path)}. Use outline or grep.")
    found = find_nodes(NodeQuery(language, source, question.node_type, *_position(question.position), question.pattern))
    summary = f"{counted(len(found.nodes), 'node')}. {found.note}".removesuffix(". ")
    return Answer(
        [question.paged(found.nodes, "nodes", lambda shown, cut: SyntaxResult(path, summary, shown, cut=cut))], path
    )


def _position(text: str) -> tuple[int, int]:
    if not text:
        return 0, 0
    if not (match := POSITION.fullmatch(text)):
        raise SidecarError(f"`position` must be a line or line:column, counted from 1, not {plain(text, 40)!r}.")
    return int(match[1]), max(1, int(match[2])) if match[2] else 0
