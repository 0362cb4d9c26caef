"""Says whether a file is code, a test or documentation, and which of these a question asks for."""

import re
from typing import Literal

from store.code.model.graph import File
from store.code.model.headings import Heading, declared_tests, headings

Role = Literal["code", "tests", "docs"]
ROLES: tuple[Role, ...] = ("code", "tests", "docs")

DOCUMENT = re.compile(
    r"(?i:\.(?:mdx?|markdown|rst|rdoc|adoc|asciidoc|org|pod)$|(?:^|/)(?:docs?|documentation|man)/.*\.(?:txt|html?|\d)$)"
    r"|(?:^|/)(?:README|CHANGE\w*|NEWS|INSTALL|CONTRIBUTING|FAQ)(?:\.txt)?$"
)
FIXTURE = re.compile(
    r"(?i)(?:^|/)(?:_*(?:fixture|snapshot)s?_*|test_?data)/|\.(?:golden|snap|json|ya?ml|xml|toml|csv|txt|html?)$"
)
FILE_NAMES = re.compile(r"(?i)readme|changelog|faq")
"""These words both ask for docs and say which, so they stay in the question."""
_TESTS = r"(?:(?:unit|integration|regression|e2e|end.to.end) )?test(?:s| cases?| files?| suites?)?"
_CHECKS = r"(?:cover|check|exercis|verif|assert|ensur|prov|fail|simulat|mak)\w*"
_DOCS = r"(?:doc(?:s|umentation)(?: pages?)?|readme|changelog|release notes|(?:user )?guides?|tutorials?|faq)"
_PAGE = rf"(?:{_DOCS}|doc(?:ument)?s?|manual|pages?)"
_SAYS = r"(?:says?|explain\w*|describ\w*|mention\w*|tells?|covers?)"
ASKING: dict[Role, str] = {
    "tests": rf"^(?:the )?tests\b|\b(?:{_TESTS}|specs)(?: (?:that|which))? {_CHECKS}|\b(?:which|any) {_TESTS}\b"
    rf"(?:(?: (?:that|which))? {_CHECKS})?|\b{_TESTS} (?:of|for|that|about)\b|\b(?:we|i|they) test\b|\btested\b",
    "docs": rf"^(?:the )?{_DOCS}\b(?! (?:generat|build))|\b{_PAGE}(?: (?:that|which))? {_SAYS}"
    rf"|\b(?:which|what|any|there|in)(?: the| an?)? (?:{_DOCS}|doc\b(?! (?:string|comment)))"
    rf"(?:(?: (?:that|which))? {_SAYS})?"
    rf"|\b{_DOCS} (?:of|for|on|about|to)\b|\bdocumented(?=\W*$| (?:how|that|what|wh[eiy]\w*|anywhere)\b)",
}
"""The phrases that ask for tests or docs. `test runner` and `docs generator` ask for programs, and are not here."""
ENDING: dict[Role, str] = {"tests": r"|\btests\W*$", "docs": rf"|\b{_DOCS}\W*$"}
"""`cart tests` asks for them too, but `what runs the tests` does not."""


def role_of(file: File) -> Role:
    return "tests" if file.is_test else "docs" if DOCUMENT.search(file.path) else "code"


def is_fixture(file: File) -> bool:
    """Tells a test's input or expected output from a test, which a language without a parser may hold too."""
    return file.is_test and not file.language and FIXTURE.search(file.path) is not None


def wanted_role(question: str) -> tuple[Role, str]:
    """Returns what a question asks for, and the question without the phrase that says so."""
    is_about_code = re.match(r"(?i)how|why|what", question)
    patterns = {role: f"(?i){pattern}{'' if is_about_code else ENDING[role]}" for role, pattern in ASKING.items()}
    asked = [(match.start(), role) for role, pattern in patterns.items() if (match := re.search(pattern, question))]
    if not asked:
        return "code", question
    role = min(asked)[1]
    rest = re.sub(patterns[role], lambda match: f" {' '.join(FILE_NAMES.findall(match[0]))} ", question)
    return role, rest if re.search(r"\w", rest) else question


def sections_of(file: File, text: str) -> list[Heading]:
    """Returns the parts of a file that are no symbols: a document's headings, or the tests that calls declare."""
    role = role_of(file)
    return headings(file.path, text) if role == "docs" else declared_tests(text) if role == "tests" else []
