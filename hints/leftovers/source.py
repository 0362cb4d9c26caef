"""Finds words in the text of a file, and says what sort of file it is."""

import re
from collections.abc import Iterator
from functools import cached_property

from hints.companions.paths import PROSE, is_lock_file, role_of
from store.code.model.languages import language_of, row_of
from store.code.model.lexing import LexedText

FOREIGN_FOLDERS = frozenset(["vendor", "third_party", "versioned_docs"])
RECORD_FOLDERS = frozenset("migrations migration migrate blog _posts adr adrs decisions rfcs archive".split())
RECORD_WORDS = frozenset(
    "changelog changes archive upgrade upgrading migration migrating deprecation deprecations releasenotes".split()
)
TEMPLATES = tuple(
    ".html .htm .jinja .jinja2 .j2 .erb .haml .slim .twig .hbs .mustache .ejs .njk .liquid .tmpl .tpl .gohtml .cshtml"
    " .razor .jsp .ftl .pug".split()
)
SETTINGS = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".env")


class FileText(LexedText):
    """One version of a file."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(text, language_of(path))
        self.path, self.role = path, role_of(path)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def is_template(self) -> bool:
        return self.path.endswith(TEMPLATES)

    @property
    def is_settings(self) -> bool:
        return self.path.endswith(SETTINGS) or self.path.rpartition("/")[2].startswith(".env")

    def find(self, word: str) -> Iterator[int]:
        """Yields each position at which a word stands whole. A hyphenated word is not part of a longer one."""
        joiners = "_-" if "-" in word else "_"
        at = self.text.find(word)
        while at >= 0:
            before, after = self.text[at - 1 : at], self.text[at + len(word) : at + len(word) + 1]
            if not any(letter.isalnum() or letter in joiners for letter in before + after):
                yield at
            at = self.text.find(word, at + len(word))

    def spells(self, word: str) -> bool:
        return next(self.find(word), None) is not None

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def is_quoted(self, position: int, length: int) -> bool:
        """Tells whether a stretch of text is a whole string, or all that stands between two backticks."""
        before, after = self.text[position - 1 : position], self.text[position + length : position + length + 1]
        if before == ":" and row_of(self.language).lexis.symbols:
            return self.region_at(position) == "string"
        return before == after and before in ("'", '"', "`")


def is_record(path: str) -> bool:
    """Tells whether a file records the past or belongs to someone else, so that it is right to leave it alone."""
    *folders, name = path.lower().split("/")
    if role_of(path) == "log" or is_lock_file(path) or name.endswith((".patch", ".diff")):
        return True
    if not FOREIGN_FOLDERS.isdisjoint(folders):
        return True
    if language_of(path):
        # The code that runs migrations is ordinary code. The migrations themselves are numbered.
        return _is_numbered(name) and any("migrat" in folder or folder == "alembic" for folder in folders)
    is_page = name.rpartition(".")[2] in PROSE
    title = words_of(name.replace("-notes", "notes").replace("_notes", "notes"))
    is_filed = not RECORD_FOLDERS.isdisjoint(folders) and (is_page or name.endswith(".sql") or _is_numbered(name))
    return is_filed or (is_page and not RECORD_WORDS.isdisjoint(title))


def words_of(name: str) -> list[str]:
    """Splits a name in any spelling into lower-case words."""
    return [word.lower() for word in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[^\W_A-Z]+", name)]


def _is_numbered(name: str) -> bool:
    return any(letter.isdigit() for letter in name[:8])
