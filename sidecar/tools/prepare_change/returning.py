"""Finds what a proposed signature breaks by what it returns: another number of results, or one to be awaited."""

from collections.abc import Iterator
from functools import cache

from hints.impact.breakage import Broken
from hints.impact.misfits import Verdict, async_verdict, results_verdict
from hints.impact.users import family, users
from hints.wording import counted
from sidecar.tools.framework.context import ToolContext
from sidecar.tools.prepare_change.proposal import Proposal
from store.code.extraction.extract import outline_of
from store.code.extraction.outcomes import Outcomes
from store.code.languages.registry import load_language
from store.code.model.graph import Handling, Symbol
from store.code.model.languages import language_of, row_of


def broken_by_result(context: ToolContext, function: Symbol, proposal: Proposal, language: str) -> Iterator[Broken]:
    """Yields the calls that surely cannot take the new result, then the overrides that would give the old one."""

    @cache
    def outcomes(path: str) -> Outcomes:
        source = (context.read(path) or "").encode(errors="replace")
        return Outcomes(outline_of(load_language(language_of(path) or language), source, with_uses=False))

    for edge in users(context.code, function):
        if edge.kind == "calls" and edge.confidence == "resolved":
            handlings = outcomes(edge.symbol.file_path).at(edge.line, [function.name])
            verdicts = (verdict for each in handlings for verdict in _verdicts(each, proposal, language))
            if sure := next((verdict for verdict in verdicts if verdict and verdict.sure), None):
                yield Broken(edge.symbol, edge.line, sure.reason, function.key)
    if proposal.counts and row_of(language).types.result_lists:
        reason = f"override gives {counted(proposal.counts[0], 'result')}, and must give {proposal.counts[1]}"
        for override in family(context.code, function, "overrides", upward=False):
            yield Broken(override, override.line, reason, function.key)


def _verdicts(handling: Handling, proposal: Proposal, language: str) -> Iterator[Verdict | None]:
    if proposal.counts:
        yield results_verdict(handling, *proposal.counts, language)
    if proposal.is_made_async:
        yield async_verdict(handling, language)
