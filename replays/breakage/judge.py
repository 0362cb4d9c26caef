"""Asks a project's compiler what some changes break. Verdicts are cached, so that scoring again needs no compiler."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from replays.breakage import checkers
from replays.breakage.complaints import Complaint
from replays.breakage.mutations import Corpus, Mutation, applied
from store.code.model.languages import language_of
from store.errors import SidecarError
from store.hashing import sha1_hex

Checker = Callable[[Path, Sequence[str]], set[Complaint]]
_CHECKERS: dict[str, Checker] = {
    "python": checkers.mypy_complaints,
    "go": checkers.go_complaints,
    "java": checkers.javac_complaints,
    "rust": checkers.cargo_complaints,
}
_SILENCERS = (b"type: ignore", b"@ts-ignore", b"@ts-expect-error", b"@ts-nocheck")
"""A checker obeys these, and would hide the very errors that are counted."""


class Judge:
    """Judges a scratch copy of a project, in the language that most of its files are in."""

    def __init__(self, root: Path, listed: Sequence[str], typescript: Path | None, cache: Path) -> None:
        languages = {path: language_of(path).replace("tsx", "typescript") for path in listed if ".pyi" not in path}
        counts = Counter(each for each in languages.values() if each in (*_CHECKERS, "typescript"))
        if not counts:
            raise SidecarError("The project has no Python, TypeScript, Go, Java or Rust, so no compiler can judge it.")
        self.root, self.language, self._cache = root, counts.most_common(1)[0][0], cache
        if self.language != "typescript":
            self._check = _CHECKERS[self.language]
        elif typescript:
            self._check = partial(checkers.tsc_complaints, typescript=typescript)
        else:
            raise SidecarError("To judge TypeScript, give the compiler's package with --typescript.")
        self.paths = [path for path, language in languages.items() if language == self.language]
        for path in self.paths:
            source = (root / path).read_bytes()
            for silencer in _SILENCERS:
                source = source.replace(silencer, b"")
            (root / path).write_bytes(source)
        self.corpus = Corpus(root, self.paths)
        self._digest = sha1_hex(b"".join(each.path.encode() + each.data for each in self.corpus.sources))

    @cached_property
    def blind_spots(self) -> set[tuple[str, int, str]]:
        """The path, line and name of each use that the compiler cannot follow."""
        if self.language != "python":
            return set()
        return set(map(tuple, self._cached("blind", partial(checkers.mypy_blind_spots, self.root, self.paths))))

    def complaints(self, mutations: Sequence[Mutation]) -> list[Complaint]:
        """Returns the complaints that these changes add."""
        known = self._known
        return [each for each in self._verdict(mutations) if (each.path, each.line, each.code, each.kind) not in known]

    @cached_property
    def _known(self) -> set[tuple[str, int, str, str]]:
        found = self._verdict([])
        if broken := next((each for each in found if each.kind == "syntax"), None):
            raise SidecarError(f"The compiler cannot parse {broken.path}:{broken.line}, and so checks no types.")
        return {(each.path, each.line, each.code, each.kind) for each in found}

    def _verdict(self, mutations: Sequence[Mutation]) -> list[Complaint]:
        def compile_them() -> set[Complaint]:
            if mutations and self.language == "go" and not (self.root.parent / "exports").exists():
                self._check(self.root, self.paths)  # Only the unchanged module can list its packages.
            with changed(self.root, mutations):
                return self._check(self.root, self.paths)

        return list(map(Complaint._make, self._cached([(each.path, each.splices) for each in mutations], compile_them)))

    def _cached(self, question: object, answer: Callable[[], Iterable[tuple[Any, ...]]]) -> list[Any]:
        file = self._cache / f"{sha1_hex(json.dumps([self._digest, question]).encode())}.json"
        if not file.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(sorted(answer())), encoding="utf-8")
        return list(json.loads(file.read_text(encoding="utf-8")))


@contextmanager
def changed(root: Path, mutations: Sequence[Mutation]) -> Iterator[None]:
    """Applies changes to the files that exist, and puts those back afterwards."""
    originals = {mutation.path: (root / mutation.path).read_bytes() for mutation in mutations}
    try:
        for path, source in originals.items():
            (root / path).write_bytes(applied(source, [each for each in mutations if each.path == path]))
        yield
    finally:
        for path, source in originals.items():
            (root / path).write_bytes(source)
