"""Gets the definitions in a past or present version of a file, from the cheapest place that has them.

Each edit leaves its outline in the cache, so the next edit can be compared with it whether or not an indexer runs.
"""

import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial

from sidecar.capture.disk.excerpts import LARGE_BYTES, after_local_edit
from store.code.model.graph import Definition, Parameter
from store.code.model.languages import language_of
from store.code.model.limits import skipped_by_text
from store.code.model.text import content_digest, decode_code, is_binary, without_merge_markers
from store.code.query.reader import IndexReader
from store.code.query.worktree import read_bytes
from store.project import PRIVATE, git_dir_of
from store.records import NamedTuple

GIT_SECONDS = 1.0
SHA1_LENGTH = 40
DATA_FILES = (".json", ".jsonc", ".toml")
"""These have no definitions, but an edit can break their syntax."""
OUTLINES_FOLDER = "outlines-4"
"""The cache of outlines. Its name changes when what an earlier release left there cannot be trusted."""
OUTLINES_KEPT = 400
"""One is needed for each file in work. The older half goes when there are this many."""


class Version(NamedTuple):
    digest: str
    data: bytes | None = None


class Revision(NamedTuple):
    """A parsed file before and after an edit. A file that is absent has no definitions."""

    old: Sequence[Definition]
    new: Sequence[Definition]
    before: Version

    @property
    def is_parsed(self) -> bool:
        """Tells whether there was time to outline the file. If not, only `before` is known."""
        return bool(self.old or self.new)


class Versions:
    def __init__(self, code: IndexReader) -> None:
        self._code = code
        self._project = code.project
        self._folder = os.path.join(self._project.cache_dir, OUTLINES_FOLDER)
        self._expected: dict[str, None] = {}
        self._digests: dict[str, str] = {}

    def compared(
        self, path: str, old: Version | None, new: Version | None, *, may_be_known: bool = False
    ) -> Revision | None:
        """Outlines two versions, each None if the file is absent. Returns None without a parser or the old version.

        `may_be_known` says that the new version is worth looking up, which it is not just after an edit.
        """
        if not language_of(path, new and new.data):
            return data_revision(old) if path.endswith(DATA_FILES) else None
        before = self._known(path, old.digest) if old else []
        after: list[Definition] | None = [] if new is None else None
        if new and may_be_known:
            after = self._known(path, new.digest)
        is_known = after is not None
        if after is None and old and old.data and new and new.data and before and len(new.data) > LARGE_BYTES:
            sources = parseable(path, old.data), parseable(path, new.data)
            if sources[0] and sources[1]:
                after = after_local_edit(before, sources[0], sources[1], partial(_clean_definitions, path))
        if new and after is None and new.data is not None:
            after = parsed_definitions(path, new.data)
        if new and after is not None and not is_known:
            self._keep(new.digest, after)
        if old and old.digest and before is None and after is not None:
            data = self.blob(old.digest) if old.data is None else old.data
            before = None if data is None else parsed_definitions(path, data)
        return None if before is None or after is None else Revision(before, after, old or Version(""))

    def outline(self, path: str, version: Version) -> list[Definition] | None:
        """Returns the definitions of one version, and parses it only if no cache has them."""
        known = self._known(path, version.digest)
        if known is None and version.data is not None and (known := parsed_definitions(path, version.data)):
            self._keep(version.digest, known)
        return known

    def note(self, path: str, version: Version) -> None:
        """Keeps the outline of a version that nothing else could give after an edit."""
        if version.data is not None and self._kept(version.digest) is None:
            self.compared(path, None, version)

    def expect(self, paths: Iterable[str]) -> None:
        """Notes paths that may come up, so that git is asked about all of them at once."""
        self._expected |= dict.fromkeys(paths)

    def blob(self, digest: str) -> bytes | None:
        """Returns the content with this hash from git, in the form that it had in the work tree."""
        name, ending = digest, ""
        with suppress(OSError, ValueError), open(self._alias(digest), encoding="utf-8") as file:
            name, _, ending = file.read().partition(" ")
        data = self._git("cat-file", "blob", name)
        return data.replace(b"\n", b"\r\n") if data and ending else data

    def as_checked_out(self, name: str, path: str, present: bytes | None) -> str:
        """Turns git's name for a version of a file into the hash that this version has in the work tree.

        The two differ in a SHA-256 repository, and where git converts line ends or applies a filter.
        """
        digest = "" if present is None else content_digest(present)
        if not name or name == digest:
            return name
        if present is not None and self._has_filters and self._hashed_by_git(path) == name:
            return digest
        has_crlf = b"\r\n" in (present or b"")
        if (len(name) == SHA1_LENGTH and not has_crlf) or (stored := self._git("cat-file", "blob", name)) is None:
            return name
        is_converted = has_crlf and b"\r" not in stored and self._converts_line_ends
        if is_converted and stored == (present or b"").replace(b"\r\n", b"\n"):
            return digest
        digest = content_digest(stored.replace(b"\n", b"\r\n") if is_converted else stored)
        with suppress(OSError):
            os.makedirs(self._folder, PRIVATE, exist_ok=True)
            with open(self._alias(digest), "w", encoding="utf-8") as file:
                file.write(f"{name} crlf" if is_converted else name)
        return digest

    def _alias(self, digest: str) -> str:
        """Returns the path of the note that says under which name git keeps a content."""
        return os.path.join(self._folder, f"{digest}.git")

    @cached_property
    def _has_filters(self) -> bool:
        attributes = read_bytes(self._project, ".gitattributes") or b""
        return any(word in attributes for word in (b"filter=", b" ident", b"working-tree-encoding="))

    @cached_property
    def _converts_line_ends(self) -> bool:
        """Tells whether git may store other line ends than a file has. If not, a change of them is an edit."""
        setting = (self._git("config", "--get", "core.autocrlf") or b"false").strip().lower()
        attributes = read_bytes(self._project, ".gitattributes") or b""
        return setting not in (b"false", b"no", b"off", b"0") or b"text" in attributes or b"eol=" in attributes

    def _hashed_by_git(self, path: str) -> str:
        return (self._git("hash-object", "--", path) or b"").decode().strip()

    def staged(self, path: str) -> str:
        """Returns the content hash that git has for a path, or nothing if it has none."""
        return self._digest_in(":0", path)

    def committed(self, path: str, when: float) -> str:
        """Returns the hash that a path had in the last commit at a time, if at most one was made since."""
        has_moved = self._git_wrote(os.path.join("logs", "HEAD"), when) and self._previous_head
        return self._digest_in(has_moved or "HEAD", path)

    @cached_property
    def _previous_head(self) -> str:
        return (self._git("rev-parse", "--verify", "--quiet", "HEAD@{1}") or b"").decode().strip()

    def _digest_in(self, tree: str, path: str) -> str:
        if f"{tree}:{path}" not in self._digests:
            every = (f"{tree}:{each}" for each in {**self._expected, path: None})
            names = [name for name in every if name not in self._digests and "\n" not in name]
            feed = b"".join(os.fsencode(name) + b"\n" for name in names)
            lines = (self._git("cat-file", "--batch-check=%(objectname)", feed=feed) or b"").split(b"\n")
            found = {name: line.decode() for name, line in zip(names, lines, strict=False) if line.isalnum()}
            self._digests |= dict.fromkeys(names, "") | found
        return self._digests.get(f"{tree}:{path}", "")

    def _git_wrote(self, name: str, since: float) -> bool:
        git_dir = git_dir_of(self._project.root)
        try:
            return git_dir is not None and os.path.getmtime(os.path.join(git_dir, name)) >= since
        except OSError:
            return False

    def _git(self, *arguments: str, feed: bytes = b"") -> bytes | None:
        if not git_dir_of(self._project.root):
            return None
        from store.git import git_output

        return git_output(self._project.root, *arguments, feed=feed, timeout=GIT_SECONDS)

    def _known(self, path: str, digest: str) -> list[Definition] | None:
        """Looks a version's outline up in the index, and then in the cache."""
        return self._code.definitions_of(path, digest) or self._kept(digest) if digest else None

    def _kept(self, digest: str) -> list[Definition] | None:
        try:
            with open(os.path.join(self._folder, digest), "rb") as file:
                return [_revived(Definition(*fields)) for fields in json.load(file)]
        except (OSError, ValueError, TypeError):
            return None

    def _keep(self, digest: str, definitions: list[Definition]) -> None:
        with suppress(OSError):
            os.makedirs(self._folder, PRIVATE, exist_ok=True)
            with open(os.path.join(self._folder, digest), "w", encoding="utf-8") as file:
                file.write(json.dumps([definition._replace(doc="") for definition in definitions]))
            if len(os.listdir(self._folder)) > OUTLINES_KEPT:
                for entry in sorted(os.scandir(self._folder), key=os.path.getmtime)[: OUTLINES_KEPT // 2]:
                    os.remove(entry)


def data_revision(old: Version | None) -> Revision:
    """Returns the revision of a JSON or TOML file, which is a module and nothing else."""
    module = [Definition("", "", "module", 1, 1, 1, "", "", -1, True, None)]
    return Revision(module, module, old or Version(""))


def parsed_definitions(path: str, data: bytes) -> list[Definition] | None:
    source = parseable(path, data)
    if source is None:
        return None
    from store.code.languages.registry import definitions

    return definitions(language_of(path, data), source)


def parseable(path: str, data: bytes) -> bytes | None:
    """Returns the source in the parser's form, or None for what the index would not parse either."""
    language = language_of(path, data)
    if not language or is_binary(data):
        return None
    source = without_merge_markers(decode_code(language, data))
    return None if skipped_by_text(source, language) else source.encode("utf-8", "replace")


def _clean_definitions(path: str, data: bytes) -> list[Definition] | None:
    """Parses an excerpt. Returns None if it has a syntax error, since the parser recovers differently in the file."""
    from store.code.languages.registry import parse

    source = parseable(path, data)
    is_clean = source is not None and not parse(language_of(path, data), source).root_node.has_error
    return parsed_definitions(path, data) if is_clean else None


def _revived(definition: Definition) -> Definition:
    parameters = None if definition.parameters is None else tuple(map(Parameter._make, definition.parameters))
    words = {field: tuple(getattr(definition, field)) for field in ("decorators", "traits", "inputs", "packages")}
    return Definition(**{**definition._asdict(), **words, "parameters": parameters})
