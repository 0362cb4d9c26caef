"""Reduces a name as it is pasted from source, a stack or an editor to the name itself. It knows no project."""

import re

_KEYWORDS = (
    r"export|default|declare|pub(?:\([\w ]+\))?|public|protected|private|internal|static|abstract|final|async|unsafe"
    r"|def|func|function\*?|fn|fun|class|struct|enum|interface|trait|type|impl|const|let|var|val|new|await|mut|dyn"
)
_OPENING = re.compile(rf"^(?:[&*]|(?:{_KEYWORDS}) +)+")
_OWN_SCOPE = re.compile(r"^(?:(?:self|this|cls|super)\.|\$this->|(?:crate|super|self|Self|static|parent)::)+")
_GO_RECEIVER = re.compile(r"\((?:\w+ )?\*?(\w+)(?:\[[\w, ]*\])?\)[. ](?=\w)")
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)(?:::)?<[^<>]*>")


def bare_name(text: str) -> str:
    """Strips a pasted name of its keywords, brackets and parameters.

    `pub fn open<T>(path: T) {` is `open`, and `(*Cache).Get` is `Cache.Get`.
    """
    text = _OPENING.sub("", text)
    if (receiver := _GO_RECEIVER.search(text)) and text[: receiver.start()][-1:] in ("", "."):
        text = f"{text[: receiver.start()]}{receiver[1]}.{text[receiver.end() :]}"
    if "/" in text.partition("(")[0]:  # Paths and routes have brackets of their own.
        return re.sub(r"\([^()]*\)$", "", text.removeprefix("file://")).strip()
    count = 1
    while count:
        text, count = _TYPE_ARGUMENTS.subn("", text)
    return _OWN_SCOPE.sub("", text.partition("(")[0] or text).strip().rstrip(":;{ ")
