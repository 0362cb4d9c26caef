import re

import pytest

from tests.support.agents import Codex
from tests.support.indexing import refresh
from tests.support.projects import make_project

ADD_PARAMETER = r"s/total(\([^)a]*\)a\([^)]*\))/total(\1a\2, \1b\2)/"
PROJECTS = {
    "go": ("package p\nfunc total(a int) {}", "package p\nfunc use() {\ntotal(1)\n}"),
    "java": ("class L implements Closeable {\nvoid total(int a) {}}", "class U {\nvoid use(L l) {\nl.total(1);}}"),
    "kt": ("package p\nfun total(a: Int) {}", "package p\nfun use() {\ntotal(1)\n}"),
    "cs": ("class Lib {\npublic void total(int a) {}\n}", "class Use : Lib {\nvoid use() {\ntotal(1);\n}}"),
    "rb": ("class Lib\ndef total(a); end\nend", "class Use\ndef use\nLib.new.total(1)\nend\nend"),
    "php": ("<?php\nfunction total($a) {}", "<?php\nfunction run() {\ntotal(1);\n}"),
    "rs": ("mod user;\npub fn total(a: u8) {}", "fn run() {\nlet a = 1;\ncrate::total(a);\n}"),
    "h": ("#pragma once\nint total(int a);", '#include "lib.h"\nvoid use() {\ntotal(1);\n}'),
}  # fmt: skip


@pytest.mark.parametrize("extension", PROJECTS)
@pytest.mark.parametrize(("script", "is_indexed_first"), [(ADD_PARAMETER, False), ("s/total/sum/", True)])
def test_a_broken_call_is_named_in_every_language(tmp_path, extension, script, is_indexed_first):
    library, user = PROJECTS[extension]
    project = make_project(tmp_path, f"--- lib.{extension}\n{library}\n--- user.{extension}\n{user}\n")
    refresh(project)
    agent, command = Codex(project), f"sed -i '{script}' lib.{extension}"
    agent.tool("Bash", {"command": command}, event="PreToolUse")
    agent._shell(command)
    if is_indexed_first:
        refresh(project)
    assert re.findall(r"- user\.\w+:(\d+)", agent.tool("Bash", {"command": command}, tool_response="")) == ["3"]
