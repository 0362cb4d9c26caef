import json

import pytest
from inline_snapshot import snapshot

from store.code.languages.registry import extract
from store.code.model.languages import language_of
from store.code.model.text import decode_code
from tests.support.notebooks import notebook

CELLS = [
    "%matplotlib inline\n!pip install shop \\\n  --quiet\nfrom shop import total\nfiles = !ls\ntotal?",
    "%%bash\ntotal(1)",
    "%%time\ndef report(items):\n    if items:\n        !echo é\n    return total(items)  # all\n",
    "%timeit -n 3 report([1])\nrest = (7\n% 2)",
]


def code(text):
    return decode_code("python", text.encode())


def test_commands_and_other_languages_leave_plain_python():
    assert [line for line in code(notebook(CELLS)).split("\n") if line] == snapshot(
        [
            "pass  # %matplotlib inline",
            "pass  # !pip install shop \\",
            "#   --quiet",
            "from shop import total",
            "files = ...  # files = !ls",
            "pass  # total?",
            "# %%bash",
            "# total(1)",
            "pass  # %%time",
            "def report(items):",
            "    if items:",
            "        pass  # !echo é",
            "    return total(items)  # all",
            "report([1])",
            "rest = (7",
            "% 2)",
        ]
    )


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("as_lists", [True, False])
def test_each_definition_and_call_is_on_its_line_of_the_file(indent, as_lists):
    text = notebook(CELLS, as_lists=as_lists, indent=indent)
    facts, lines = extract("python", code(text).encode()), text.split("\n")
    report = next(each for each in facts.definitions if each.name == "report")
    assert "def report" in lines[report.line - 1]
    assert "return total" in lines[report.end_line - 1]
    calls = [use for use in facts.uses if use.arguments]
    assert [facts.definitions[use.source].name for use in calls] == ["report", ""]
    assert ["total(items)" in lines[calls[0].line - 1], "report([1])" in lines[calls[1].line - 1]] == [True, True]


def test_outputs_and_another_kernels_cells_are_no_code():
    cells = json.loads(notebook(["f(1)"]))
    cells["cells"][0]["outputs"] = [{"data": {"application/json": {"source": ["g(2)"]}}}]
    assert code(json.dumps(cells)) == "f(1)"
    assert code(json.dumps(cells | {"metadata": {"kernelspec": {"language": "R"}}})) == "# f(1)"


def test_a_damaged_notebook_gives_the_cells_that_are_whole():
    text = notebook(["f(1)", "g(2)"])
    assert {tuple(code(text[:end]).split()) for end in range(20, len(text))} == {(), ("f(1)",), ("f(1)", "g(2)")}
    assert code(text.replace('"f(1)"', "oops")).split() == ["g(2)"]
    assert (
        code(text.replace('    "f(1)"', '<<<<<<< ours\n"f(3)"\n=======\n"f(4)"\n>>>>>>> theirs')).split()[0] == "f(3)"
    )


@pytest.mark.parametrize(
    ("line", "language"),
    [
        (b"#!/usr/bin/python3.11 -u\r\n", "python"),
        (b"#!/usr/bin/env -S uv run --script", "python"),
        (b"#! /usr/bin/env node\r", "javascript"),
        (b"#!/usr/bin/env -S npx tsx", "typescript"),
        (b"#!/usr/bin/env ruby", "ruby"),
        (b"#!/bin/sh\npython x", ""),
        (b"# python", ""),
    ],
)
def test_the_first_line_tells_the_language_of_a_file_without_an_extension(line, language):
    assert (language_of("v1.2/run", line), language_of("run.txt", line)) == (language, "")
