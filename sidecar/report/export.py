"""Writes the whole graph as JSON lines, GraphML, or two CSV files for Neo4j or a spreadsheet."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TextIO
from xml.sax.saxutils import escape, quoteattr

from store.code.analysis.use_graph import SymbolUse, UseGraph
from store.code.model.graph import Symbol

SYMBOL_FIELDS = {
    "name": "string", "qualified_name": "string", "kind": "string", "file_path": "string", "line": "int",
    "start_line": "int", "end_line": "int", "signature": "string", "doc": "string", "exported": "boolean",
    "is_test": "boolean", "rank": "double",
}  # fmt: skip
USE_FIELDS = {"kind": "string", "confidence": "string", "line": "int"}
"""Lists the attributes of the records, with type names that GraphML and Neo4j share."""
RANK_DIGITS = 4
UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
"""Matches what XML cannot hold, and line ends, which Neo4j refuses inside a field."""
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
"""Matches the start of a cell that a spreadsheet would evaluate."""


def write_jsonl(graph: UseGraph, output: TextIO) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    for symbol in graph.symbols.values():
        output.write(encode({"type": "symbol", **_values(symbol, SYMBOL_FIELDS)}) + "\n")
    for source, target, kind, confidence, line in graph.uses():
        edge = {
            "type": "edge",
            "kind": kind,
            "confidence": confidence,
            "file_path": source.file_path,
            "line": line,
            "target_file_path": target.file_path,
            "target_line": target.line,
            "target_name": target.name,
        }
        output.write(encode(edge) + "\n")


def write_graphml(graph: UseGraph, output: TextIO) -> None:
    output.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for element, fields in (("node", SYMBOL_FIELDS), ("edge", USE_FIELDS)):
        for name, kind in fields.items():
            output.write(f'<key id="{element}_{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>\n')
    output.write('<graph edgedefault="directed">\n')
    ids = {symbol.id: quoteattr(_identifier(symbol)) for symbol in graph.symbols.values()}
    for symbol in graph.symbols.values():
        output.write(f"<node id={ids[symbol.id]}>{_data('node', _values(symbol, SYMBOL_FIELDS))}</node>\n")
    for use in graph.uses():
        ends = f"source={ids[use.source.id]} target={ids[use.target.id]}"
        output.write(f"<edge {ends}>{_data('edge', _values(use, USE_FIELDS))}</edge>\n")
    output.write("</graph>\n</graphml>\n")


def node_rows(graph: UseGraph) -> Iterator[list[str]]:
    yield ["id:ID", *_columns(SYMBOL_FIELDS), ":LABEL"]
    for symbol in graph.symbols.values():
        values = map(_text, _values(symbol, SYMBOL_FIELDS).values())
        yield [_identifier(symbol), *values, f"Symbol;{symbol.kind.title()}"]


def relationship_rows(graph: UseGraph) -> Iterator[list[str]]:
    yield [":START_ID", ":END_ID", *_columns(USE_FIELDS), ":TYPE"]
    for use in graph.uses():
        values = map(_text, _values(use, USE_FIELDS).values())
        yield [_identifier(use.source), _identifier(use.target), *values, use.kind.upper()]


def write_table(
    rows_of: Callable[[UseGraph], Iterable[list[str]]], graph: UseGraph, output: TextIO, *, for_spreadsheet: bool
) -> None:
    """Writes one CSV file. For a spreadsheet, a `'` turns whatever looks like a formula into text."""
    rows = rows_of(graph)
    if for_spreadsheet:
        rows = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(output, lineterminator="\n").writerows(rows)


def _values(record: Symbol | SymbolUse, fields: Mapping[str, str]) -> dict[str, object]:
    values = {name: getattr(record, name) for name in fields}
    return values | {name: round(values[name], RANK_DIGITS) for name, kind in fields.items() if kind == "double"}


def _identifier(symbol: Symbol) -> str:
    return _text(f"{symbol.file_path}::{symbol.key}" if symbol.key else symbol.file_path)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return UNWRITABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value))


def _data(element: str, values: Mapping[str, object]) -> str:
    return "".join(f'<data key="{element}_{name}">{escape(_text(value))}</data>' for name, value in values.items())


def _columns(fields: Mapping[str, str]) -> list[str]:
    return [name if kind == "string" else f"{name}:{kind}" for name, kind in fields.items()]
