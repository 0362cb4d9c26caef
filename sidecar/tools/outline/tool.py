"""Answers `outline` with the skeleton of a file, or of a scope and its dependencies, as deep as fits."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby

from sidecar.tools.framework.context import SHORTEST_REFERRED, ToolContext
from sidecar.tools.framework.listing import page
from sidecar.tools.framework.results import Answer, Cut, Result, Step
from sidecar.tools.outline.layout import block, short_lines
from sidecar.tools.outline.scope import dependencies, find_scope
from sidecar.tools.outline.skeleton import Depth, Skeleton, SkeletonBuilder

DEFAULT_HOPS = 2
SIDE_FILE_STEPS = 2
"""Tests and prose gain depth this many steps after the code of their scope."""
LEAST_TOKENS_PER_FILE = 2
LEAST_BRIEF_FILES = 30
"""A page with room for this many files spends it on their key names too."""
SHORT_FORMS = ("path", "brief")


@dataclass(frozen=True)
class OutlineResult(Result):
    path: str
    notes: Sequence[str]
    skeletons: Sequence[Skeleton]
    unchanged: Sequence[str]
    """These are the files whose skeleton a recent answer held."""

    def text(self) -> str:
        lines = []
        for distance, ring in groupby(self.skeletons, lambda skeleton: skeleton.distance):
            skeletons = list(ring)
            if distance:
                lines.append("depends on:" if distance == 1 else f"{distance} steps away:")
            lines += [block(each) for each in skeletons if each.depth not in SHORT_FORMS]
            lines += short_lines([each for each in skeletons if each.depth in SHORT_FORMS])
        if self.unchanged:
            lines.append(
                f"Unchanged since outlined above: {', '.join(self.unchanged)}. Pass resend=true to get it again."
            )
        return "\n".join([*lines, *self.notes])

    def files(self) -> Iterable[str]:
        return [*(skeleton.file_path for skeleton in self.skeletons), *self.unchanged]

    def sources(self) -> Iterable[str]:
        return [block(skeleton) for skeleton in self.skeletons if skeleton.depth not in SHORT_FORMS]


ResultBuilder = Callable[[Sequence[Skeleton], Cut | None, str], OutlineResult]


def outline(context: ToolContext, path: str, depth: str, hops: int | None, offset: int, resend: bool) -> Answer:
    scope, asked = find_scope(context, path), Depth[depth.upper()]
    build = partial(_outline, path, () if resend else context.sent)
    if hops is None:
        hops = 0 if scope.is_single else DEFAULT_HOPS
    used, left_out = dependencies(context, scope, hops)
    files = [SkeletonBuilder(context, file, 0, scope.within) for file in scope.files]
    files += [SkeletonBuilder(context, file, distance) for file, distance in used]
    if len(files) == 1:
        return Answer(_file_steps(partial(build, scope.notes), files[0], asked, offset), path)
    notes = [*scope.notes, *left_out]
    return Answer(_scope_steps(partial(build, notes), files, asked, offset, context.max_tokens), path)


def _outline(
    path: str, sent: Collection[str], notes: Sequence[str], skeletons: Sequence[Skeleton], cut: Cut | None, note: str
) -> OutlineResult:
    def was_sent(skeleton: Skeleton) -> bool:
        return bool(sent) and len(text := block(skeleton)) >= SHORTEST_REFERRED and text in sent

    unchanged = [skeleton.file_path for skeleton in skeletons if was_sent(skeleton)]
    fresh = [skeleton for skeleton in skeletons if skeleton.file_path not in unchanged]
    return OutlineResult(path, [*notes, note] if note else notes, fresh, unchanged, cut=cut)


def _file_steps(build: ResultBuilder, file: SkeletonBuilder, asked: Depth, offset: int) -> Iterator[Step]:
    """Yields ever smaller forms of one file's outline.

    They are: as asked, without doc lines, at each lower depth, and the names a page at a time.
    """
    names = file.skeleton(Depth.NAMES)
    rest, cut = page(names.symbols, offset, len(names.symbols), "symbols")
    first_line = rest[0].line if offset else 0

    def form(depth: Depth, docs: bool, _: int) -> OutlineResult:
        whole = file.skeleton(depth, docs=docs)
        skeleton = whole._replace(symbols=[entry for entry in whole.symbols if entry.line >= first_line])
        if depth == asked and docs:
            return build(
                [skeleton], cut, "" if skeleton.symbols else f"Nothing is defined here at depth {skeleton.depth}."
            )
        note = "Doc lines left out." if depth == asked else f"Depth lowered to {skeleton.depth}."
        return build([skeleton], cut or Cut(len(rest), len(rest), unit="symbols"), note)

    def paged(count: int) -> OutlineResult:
        shown, cut = page(names.symbols, offset, count, "symbols")
        return build([names._replace(symbols=shown)], cut or Cut(count, count, unit="symbols"), "")

    yield Step(partial(form, asked, True))
    for depth in (Depth.FULL, Depth.EXPORTS):
        # A file that exports little is better told by all of its names.
        if depth == asked or (depth < asked and len(file.skeleton(depth).symbols) >= len(names.symbols) / 2):
            yield Step(partial(form, depth, False))
    yield Step(partial(form, Depth.NAMES, False))
    yield Step(paged, len(rest), min(1, len(rest)))


def _scope_steps(
    build: ResultBuilder, every: Sequence[SkeletonBuilder], asked: Depth, offset: int, budget: int
) -> Iterator[Step]:
    """Yields all files, each as deep as the budget allows, or a page of them when even their names overflow it."""
    files, cut = page(every, offset, len(every), "files")
    skeleton = cache(SkeletonBuilder.skeleton)
    raises = _depth_order(files, asked)

    def deepened(count: int) -> OutlineResult:
        depths = dict(raises[:count])
        skeletons = [skeleton(file, depths.get(position, Depth.PATH)) for position, file in enumerate(files)]
        lowered = Cut(len(files), len(files), unit="files") if count < len(raises) else None
        return build(skeletons, cut or lowered, "")

    def paged(depth: Depth, count: int) -> OutlineResult:
        shown, cut = page(every, offset, count, "files")
        return build([skeleton(file, depth) for file in shown], cut or Cut(count, count, unit="files"), "")

    if len(files) * LEAST_TOKENS_PER_FILE <= budget:
        yield Step(deepened, len(raises), len(raises))
        yield Step(deepened, len(raises))
    if len(files) > LEAST_BRIEF_FILES:
        yield Step(partial(paged, Depth.BRIEF), len(files), LEAST_BRIEF_FILES)
    yield Step(partial(paged, Depth.PATH), len(files), 1)


def _depth_order(files: Sequence[SkeletonBuilder], asked: Depth) -> list[tuple[int, Depth]]:
    """Returns the order in which files gain depth.

    A file is always one step ahead of those that are one step further away.
    """
    has_code = any(each.file.language and not each.file.is_test for each in files if not each.distance)
    found = []
    for position, each in enumerate(files):
        is_side = has_code and not each.distance and (each.file.is_test or not each.file.language)
        lag = SIDE_FILE_STEPS if is_side else each.distance
        found += [(depth + lag, position, Depth(depth)) for depth in range(Depth.BRIEF, asked - lag + 1)]
    return [(position, depth) for _, position, depth in sorted(found)]
