"""Declares the eight tools, as clients are told of them.

Listing them imports none of them. With the instructions they must fit `LISTING_LIMIT`, which a test holds them to.
"""

from sidecar.tools.framework.arguments import Argument, Tool
from store.errors import SidecarError

LISTING_LIMIT = 7000
"""`tools/list` and `instructions` together may have this many characters."""

INSTRUCTIONS = (
    "A code graph of this repository, kept current, and a memory of this session. To find code, try explore before "
    "grep; to read a symbol or find its callers, understand; before an edit, prepare_change. Grep is still best for "
    "patterns. Links marked ? are possible, the rest are resolved. Every tool takes max_tokens (default 2000), "
    "format, and project (another work tree's path). Page a cut list with offset."
)

OFFSET = Argument("offset", "integer", default=0)
RESEND = Argument("resend", "boolean", default=False)

GRAPH_QUERIES = {
    "references": "query_graph.relations:references",
    "callers": "query_graph.relations:neighbourhood",
    "callees": "query_graph.relations:neighbourhood",
    "path": "query_graph.relations:path",
    "communities": "query_graph.structure:communities",
    "bridges": "query_graph.structure:bridges",
    "cycles": "query_graph.structure:cycles",
    "unused": "query_graph.redundancy:unused",
    "similar": "query_graph.redundancy:similar",
    "syntax": "query_graph.syntax_tree:syntax",
}
"""Names the function of each query, as `module:function` under `sidecar.tools`."""
_OF_SYMBOL = ("references", "callers", "callees", "path", "communities", "bridges", "similar")
_OF_PATH = ("communities", "bridges", "cycles", "unused", "similar", "syntax")

TOOLS = (
    Tool(
        "explore",
        "explore.tool:explore",
        "Find where something lives. A question gives ranked code, docs or tests. A name, flag or message gives every "
        "file that spells it, the definition first, and each use's symbol.",
        (Argument("area", "string", "Question, literal, folder or traceback; omit for an overview", ""), OFFSET),
        always_loaded=True,
    ),
    Tool(
        "understand",
        "understand.tool:understand",
        "One symbol's source, callers and callees in one call. Beats grep and read: it follows imports, aliases and "
        "types, and leaves out namesakes.",
        (
            Argument("symbol", "string", "name, dotted.name, path::name, path:line, route or import", required=True),
            OFFSET,
            RESEND,
        ),
        always_loaded=True,
    ),
    Tool(
        "prepare_change",
        "prepare_change.tool:prepare_change",
        "Before editing a symbol: what depends on it, the risk, and a command for the affected tests. Unlike grep it "
        "sees indirect users, and which calls a new signature breaks.",
        (
            Argument("symbol", "string", "As for understand; omit to check what your uncommitted work left undone", ""),
            Argument("include_tests", "boolean", default=True),
            Argument("new_signature", "string", "Such as: save(self, path, *, force=False)", ""),
            OFFSET,
        ),
        always_loaded=True,
    ),
    Tool(
        "get_session_context",
        "session_context:get_session_context",
        "What this session has read, edited and asked, and related code that it has not looked at.",
        (Argument("include_related", "boolean", default=True), Argument("limit", "integer", default=10, minimum=1)),
    ),
    Tool(
        "get_session_summary",
        "session_summary:get_session_summary",
        "Recover your place: the user's requests and rules, edits, failing commands, todos and next steps. "
        "Or search what was done before, and why.",
        (
            Argument("earlier", "string", "Id of an earlier session to load, and take over if unfinished", ""),
            Argument("search", "string", "Words, error, file or symbol to find in all sessions", ""),
        ),
    ),
    Tool(
        "remember",
        "remember:remember",
        "Keep a decision, constraint or lesson for later sessions. It resurfaces when its code is touched. Or rate a "
        "note that you were shown.",
        (
            Argument("text", "string", default=""),
            Argument("kind", "string", choices=("decision", "constraint", "lesson")),
            Argument("about", "string", "File or symbol; omit for the project", ""),
            Argument("replaces", "string", "Id of the note that this supersedes", ""),
            Argument("helpful", "string", "Note id", ""),
            Argument("unhelpful", "string", "Note id", ""),
        ),
        read_only=False,
    ),
    Tool(
        "outline",
        "outline.tool:outline",
        "Skeleton of a file (imports, signatures, doc lines, line numbers), or of a folder and what it depends on. Far "
        "cheaper than reading a long file.",
        (
            Argument("path", "string", "File, folder, glob or class", required=True),
            Argument("depth", "string", default="full", choices=("full", "exports", "names")),
            Argument("hops", "integer", "Steps of dependencies; default 0 for a file, else 2", maximum=4),
            OFFSET,
            RESEND,
        ),
    ),
    Tool(
        "query_graph",
        "query_graph.tool:query_graph",
        "Structural questions that grep cannot answer. references, callers, callees: of symbol. path: shortest from "
        "symbol to target. communities, bridges (between them), cycles (of imports), unused: in the project or path. "
        "similar: functions shaped like symbol, or all near copies. syntax: nodes of the file at path, with ancestors.",
        (
            Argument("query", "string", required=True, choices=tuple(GRAPH_QUERIES)),
            Argument("symbol", "string", "As for understand", "", only_for=_OF_SYMBOL),
            Argument("target", "string", default="", only_for=("path",)),
            Argument(
                "hops",
                "integer",
                "For callers and callees; default 2",
                2,
                minimum=1,
                maximum=10,
                only_for=("callers", "callees"),
            ),
            Argument("path", "string", "File or folder", "", only_for=_OF_PATH),
            Argument("node_type", "string", "For syntax, such as call", "", only_for=("syntax",)),
            Argument("position", "string", "For syntax: line or line:column", "", only_for=("syntax",)),
            Argument("pattern", "string", "For syntax: a tree-sitter query", "", only_for=("syntax",)),
            OFFSET._replace(only_for=tuple(query for query in GRAPH_QUERIES if query != "path")),
        ),
    ),
)


def tool_named(name: str) -> Tool:
    for tool in TOOLS:
        if tool.name == name:
            return tool
    raise SidecarError(f"There is no tool {name[:60]!r}. The tools are {', '.join(tool.name for tool in TOOLS)}.")
