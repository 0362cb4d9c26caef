"""Parses a command line into the pipelines of programs that it runs, each with its words and its folder.

This follows quoting, variables, `cd`, loops and wrappers. It does not know what any other program does.
"""

import posixpath

from tree_sitter import Node, Parser

from sidecar.capture.activity import UNKNOWN
from store.code.extraction.parsing import load_grammar
from store.records import NamedTuple

# Beyond these a command is generated, not written, and the rest of it is left to the look at the disk.
MAX_DEPTH = 60
MAX_PIPELINES = 200
MAX_LOOP_VALUES = 30
MAX_WORD = 20_000

_UNNAMED = "\1"
_MOVES = ("cd", "pushd", "popd", "Set-Location")
SHELLS = ("bash", "sh", "zsh", "dash")
WRAPPERS = ("builtin", "command", "env", "exec", "nice", "nohup", "stdbuf", "sudo", "time", "timeout")


class Command(NamedTuple):
    program: str
    """Without its folder."""
    arguments: list[str]
    folder: str
    """From where the line began."""
    stdin: str = ""
    """The file that is redirected into it."""
    outputs: tuple[str, ...] = ()
    """The files that redirections write."""
    silenced: bool = False
    """Whether its standard output is redirected."""
    document: str = ""
    """The body of its here-document."""
    spelling: tuple[str, ...] = ()
    """Its words as they were written, with settings, wrappers and quotes. The line's own variables are filled in."""


class Script(NamedTuple):
    pipelines: list[list[Command]]
    documents: list[str]
    """The bodies of all here-documents, as they stand in the line."""
    status_from: int
    """The first pipeline whose failure the line's exit code would show: the start of the final `&&` chain."""
    folder: str
    """Where the line leaves the shell."""
    fallbacks: dict[int, int]
    """For a pipeline before a `||`, the one that runs if it fails."""
    substituted: list[Command]
    """What runs inside `$(...)`. The agent sees neither its output nor its exit code."""
    joints: list[str]
    """The operator before each pipeline and after the last: `&&`, `||`, `&` or nothing."""


def parse_script(line: str) -> Script:
    walk = _Walk()
    walk.text(line, 0)
    joints = [*walk.joints, walk.joint]
    return Script(
        walk.pipelines, walk.documents, walk.status_from, walk.folder, walk.fallbacks, walk.substituted, joints
    )


def seen_from_its_end(script: Script) -> list[list[Command]]:
    """Returns the pipelines with their folders counted from where the line ends, and not from where it began."""
    start = f"/{_UNNAMED}" * (1 + script.folder.count(".."))

    def moved(folder: str) -> str:
        if folder.startswith(("/", "~")) or UNKNOWN in folder:
            return folder
        return posixpath.relpath(f"{start}/{folder}", f"{start}/{script.folder}").replace(_UNNAMED, UNKNOWN)

    return [[command._replace(folder=moved(command.folder)) for command in pipeline] for pipeline in script.pipelines]


class _Walk:
    def __init__(self) -> None:
        self.pipelines: list[list[Command]] = []
        self.documents: list[str] = []
        self.status_from = 0
        self.fallbacks: dict[int, int] = {}
        self.substituted: list[Command] = []
        self.joints: list[str] = []
        self.folder = ""
        self._earlier_folder = ""
        self._variables: dict[str, str] = {}
        self.joint = ""

    def text(self, line: str, depth: int) -> None:
        self._visit(Parser(load_grammar("bash")).parse(line.encode("utf-8", "replace")).root_node, depth)

    def _visit(self, node: Node, depth: int) -> None:
        if depth > MAX_DEPTH or len(self.pipelines) >= MAX_PIPELINES or node.type == "function_definition":
            return
        if node.type == "command":
            self._command(node, depth)
        elif node.type == "test_command":
            self._add(Command("test", [], self.folder))
        elif node.type == "declaration_command" and _text(node).startswith("export "):
            self._add(Command("export", [], self.folder, spelling=tuple(map(_text, node.children))))
            for child in node.named_children:
                self._visit(child, depth + 1)
        elif node.type == "variable_assignment":
            name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
            self._variables[_text(name)] = self._word(value, depth) if value else ""
        elif node.type == "for_statement":
            self._loop(node, depth)
        elif node.type == "redirected_statement":
            self._redirected(node, depth)
        elif node.type in ("&&", "||", "|", "|&", "&"):
            self.joint = node.type
        else:
            folder = self.folder
            for child in _flattened(node):
                self._visit(child, depth + 1)
            if node.type == "subshell":
                self.folder = folder

    def _command(self, node: Node, depth: int) -> None:
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        values = [self._word(part, depth) for part in parts]
        words = _unwrapped([word for part, value in zip(parts, values, strict=True) for word in _braces(value, part)])
        if not words:
            return
        program, arguments = posixpath.basename(words[0]), words[1:]
        if program in SHELLS and (line := _inline_script(arguments)):
            folder = self.folder
            self.text(line, depth + 1)
            self.folder = folder
            return
        settings = [_text(child) for child in node.children if child.type == "variable_assignment"]
        self._add(Command(program, arguments, self.folder, spelling=(*settings, *map(_spelt, parts, values))))
        for redirect in node.children_by_field_name("redirect"):
            self._redirect(redirect, depth)
        if program in _MOVES:
            target = arguments[-1] if arguments else "-" if program == "popd" else UNKNOWN
            folder = self._earlier_folder if target == "-" else posixpath.join(self.folder, target)
            self.folder, self._earlier_folder = (target if target.startswith("~") else folder), self.folder

    def _add(self, command: Command) -> None:
        if self.joint.startswith("|") and self.joint != "||" and self.pipelines:
            self.pipelines[-1].append(command)
        else:
            if self.joint == "||":
                self.fallbacks |= dict.fromkeys(range(self.status_from, len(self.pipelines)), len(self.pipelines))
            if self.joint != "&&":
                self.status_from = len(self.pipelines)
            self.pipelines.append([command])
            self.joints.append(self.joint)
        self.joint = ""

    def _loop(self, node: Node, depth: int) -> None:
        name, body = _text(node.child_by_field_name("variable")), node.child_by_field_name("body")
        values = [self._word(value, depth) for value in node.children_by_field_name("value")]
        for value in values[:MAX_LOOP_VALUES] or [UNKNOWN]:
            self._variables[name] = value
            if body:
                self._visit(body, depth + MAX_DEPTH // 4)  # Nested loops multiply, so only a few are followed.

    def _redirected(self, node: Node, depth: int) -> None:
        if body := node.child_by_field_name("body"):
            self._visit(body, depth + 1)
        else:
            self._add(Command(":", [], self.folder))
        for child in node.named_children:
            if child.type.endswith("_redirect"):
                self._redirect(child, depth)

    def _redirect(self, node: Node, depth: int) -> None:
        """Gives a redirection to the last command, as the shell does. The grammar hangs it on the whole statement."""
        if not self.pipelines or depth > MAX_DEPTH:
            return
        pipeline = self.pipelines[-1]
        if node.type == "file_redirect":
            pipeline[-1] = self._with_file(pipeline[-1], node, depth)
        elif node.type == "heredoc_redirect":
            position = len(pipeline) - 1
            for child in node.children:
                if child.type == "heredoc_body":
                    self.documents.append(_text(child))
                    pipeline[position] = pipeline[position]._replace(document=_text(child))
                elif child.type == "file_redirect":
                    self._redirect(child, depth + 1)
                else:  # The rest of the first line, such as `| tee file` or `&& make`.
                    self._visit(child, depth + 1)

    def _with_file(self, command: Command, node: Node, depth: int) -> Command:
        operator = next((child.type for child in node.children if not child.is_named), "")
        target, *extra = [self._word(word, depth) for word in node.children_by_field_name("destination")] or [""]
        command = command._replace(arguments=command.arguments + extra)
        if operator == "<":
            return command._replace(stdin=target)
        if ">" not in operator or not target or (operator == ">&" and target.isdigit()):
            return command
        if command.folder != self.folder and command.program not in _MOVES:  # Perhaps that of a subshell round it.
            target = posixpath.join(UNKNOWN, target)
        is_stdout = _text(node.child_by_field_name("descriptor")) in ("", "1")
        return command._replace(outputs=(*command.outputs, target), silenced=command.silenced or is_stdout)

    def _word(self, node: Node, depth: int) -> str:
        text = _text(node)
        if depth > MAX_DEPTH or len(text) > MAX_WORD:
            return UNKNOWN
        if node.type in ("word", "number"):
            return _unescaped(text)
        if node.type in ("raw_string", "ansi_c_string"):
            return text.removeprefix("$")[1:-1]
        if node.type in ("simple_expansion", "expansion"):
            return self._variables.get(text.strip("${}"), "." if text.strip("${}") == "PWD" else UNKNOWN)
        if node.type in ("concatenation", "command_name"):
            return "".join(self._word(child, depth + 1) for child in node.children)[:MAX_WORD]
        if node.type == "command_substitution" and len(self.substituted) < MAX_PIPELINES:
            inner = _Walk()
            inner.folder, inner._variables = self.folder, dict(self._variables)
            inner._visit(node, depth + MAX_DEPTH // 4)
            self.substituted += [*inner.substituted, *(command for each in inner.pipelines for command in each)]
        return self._quoted(node, depth) if node.type == "string" else UNKNOWN

    def _quoted(self, node: Node, depth: int) -> str:
        """Returns a quoted word's value. It slices the source, as the grammar's own pieces leave out line breaks."""
        source, position, pieces = node.text or b"", 1, []
        for child in node.named_children:
            if child.type != "string_content":
                literal = source[position : child.end_byte - node.start_byte - len((child.text or b"").lstrip())]
                pieces += [_unescaped(literal.decode(errors="replace"), '"$`\\'), self._word(child, depth + 1)]
                position = child.end_byte - node.start_byte
        return "".join([*pieces, _unescaped(source[position:-1].decode(errors="replace"), '"$`\\')])[:MAX_WORD]


def _flattened(node: Node) -> list[Node]:
    """Returns a node's children, with a chain of `&&` laid out flat. The grammar nests it to the left."""
    children = node.children
    while node.type == "list" and children and children[0].type == "list":
        children[:1] = children[0].children
    return children


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace").strip(" ") if node else ""


def _spelt(node: Node, value: str) -> str:
    """Returns a word as it was written, or its value if it holds variables that the line itself has set."""
    text = _text(node)
    if "$" not in text or UNKNOWN in value or "PWD" in text or text.startswith("'"):
        return text
    return f'"{value}"' if '"' in text else value


def _unescaped(text: str, only: str = "") -> str:
    if "\\" not in text:
        return text
    letters, kept = iter(text), []
    for letter in letters:
        following = next(letters, "") if letter == "\\" else ""
        kept.append(following if following and (not only or following in only) else letter + following)
    return "".join(kept)


def _braces(word: str, node: Node) -> list[str]:
    """Expands `a/{b,c}.py` into two words."""
    if node.type != "concatenation" or not any(child.text == b"{" for child in node.children):
        return [word]
    head, _, rest = word.partition("{")
    choices, closed, tail = rest.partition("}")
    return [head + choice + tail for choice in choices.split(",")] if closed and "," in choices else [word]


def _inline_script(arguments: list[str]) -> str:
    """Returns what follows a shell's `-c`, which other options may come before."""
    for before, word, following in zip(["", *arguments], arguments, arguments[1:], strict=False):
        if not word.startswith("-") and not (before.startswith("-") and before.endswith("o")):
            break
        if word.startswith("-") and word[1:].isalpha() and word.endswith("c"):
            return following
    return ""


def _unwrapped(words: list[str]) -> list[str]:
    while words and words[0] in WRAPPERS and words[1:2] != ["-v"]:
        words = words[1:]
        while words and (words[0].startswith("-") or words[0][:1].isdigit() or "=" in words[0]):
            words = words[1:]
    return words
