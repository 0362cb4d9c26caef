"""The outline that a hook works out after an edit is the one that the indexer would store."""

from contextlib import closing

import pytest

from sidecar.capture.disk import versions
from sidecar.capture.disk.excerpts import after_local_edit
from sidecar.capture.disk.versions import Version, Versions, parsed_definitions
from store.code.languages.registry import extract
from store.code.model.languages import language_of
from store.code.model.text import content_digest
from store.code.query.reader import open_index
from store.sessions.events import Edited
from tests.support.agents import Claude
from tests.support.projects import make_project

# For each language: a file with `@` where lines are added, a line of padding, and statements to add.
SAMPLES = {
    "a.py": (
        "class Cart:\n    size = 0\n\n    def first(self):\n        self.items = []\n\n    def add(self, item):\n"
        "        check(item)\n@        return item\n\n    def clear(self):\n        pass\n\n\ndef total(cart):\n"
        "    return 1\n",
        "def pad{0}(a):\n    return a\n",
        ["        self.count = 1", "        self.items = 1", "        def inner(): pass", "    def more(self):"],
    ),
    "a.js": (
        "export class Cart {\n  first() {\n    return 0;\n  }\n  add(item) {\n    check(item);\n@    return item;\n"
        "  }\n  clear() {\n    return 0;\n  }\n}\nfunction total(cart) {\n  return 1;\n}\n",
        "function pad{0}(a) {{\n  return a;\n}}\n",
        ["    this.count = 1;", "    function inner() {}", "    const inner = () => 1;"],
    ),
    "a.ts": (
        "export class Cart {\n  size = 0;\n  add(item: Item): Item {\n    check(item);\n@    return item;\n  }\n"
        "  clear(): void {\n  }\n}\nexport const total = (cart: Cart) => {\n  return 1;\n};\n",
        "function pad{0}(a: number) {{\n  return a;\n}}\n",
        ["    function inner() {}", "    class Inner {}"],
    ),
    "a.go": (
        "package p\n\ntype Cart struct {\n\tsize int\n}\n\n// Add adds.\nfunc (c *Cart) Add(item int) int {\n"
        "\tcheck(item)\n@\treturn item\n}\n\nfunc Total(c Cart) int {\n\treturn 1\n}\n",
        "func pad{0}(a int) int {{\n\treturn a\n}}\n",
        ["\ttype inner struct{}", "\tinner := func() {}"],
    ),
    "a.rs": (
        "pub struct Cart {\n    size: u8,\n}\nimpl Cart {\n    pub fn add(&self, item: u8) -> u8 {\n"
        "        check(item);\n@        item\n    }\n    fn clear(&self) {\n    }\n}\nfn total() -> u8 {\n    1\n}\n",
        "fn pad{0}(a: u8) -> u8 {{\n    a\n}}\n",
        ["        fn inner() {}", "        struct Inner;"],
    ),
    "A.java": (
        "package p;\npublic class Cart {\n  int size;\n  void add() {\n  }\n  @Override\n  public int add(int item) {\n"
        "    check(item);\n@    return item;\n  }\n  private void clear() {\n  }\n}\n",
        "class Pad{0} {{\n  void go() {{}}\n}}\n",
        ["    class Inner {}", "    run(new Task() { void go() {} });"],
    ),
    "a.kt": (
        "package p\nclass Cart {\n  val size = 0\n  fun add(item: Int): Int {\n    check(item)\n@    return item\n  }\n"
        "  private fun clear() {\n  }\n}\nfun total(): Int {\n  return 1\n}\n",
        "fun pad{0}(a: Int): Int {{\n  return a\n}}\n",
        ["    fun inner() {}"],
    ),
    "a.cs": (
        "namespace P;\npublic class Cart {\n  int size;\n  public int Add(int item) {\n    Check(item);\n"
        "@    return item;\n  }\n  void Clear() {\n  }\n}\n",
        "class Pad{0} {{\n  void Go() {{}}\n}}\n",
        ["    int Inner() => 1;"],
    ),
    "a.rb": (
        "class Cart\n  def first\n    @items = []\n  end\n\n  private\n\n  def add(item)\n    check(item)\n"
        "@    item\n  end\n\n  def clear\n  end\nend\n",
        "def pad{0}(a)\n  a\nend\n",
        ["    @count = 1", "    def inner; end", "  end"],
    ),
    "a.php": (
        "<?php\nclass Cart {\n  public $size;\n  public function add($item) {\n    check($item);\n"
        "@    return $item;\n  }\n  private function clear() {\n  }\n}\n",
        "function pad{0}($a) {{\n  return $a;\n}}\n",
        ["    $this->count = 1;", "    function inner() {}"],
    ),
    "a.c": (
        "struct cart {\n  int size;\n};\nstatic int add(int item) {\n  check(item);\n@  return item;\n}\n"
        "int total(void) {\n  return 1;\n}\n",
        "int pad{0}(int a) {{\n  return a;\n}}\n",
        ["#define INNER 1", "  struct inner { int a; };"],
    ),
    "a.cc": (
        "namespace p {\nclass Cart {\n public:\n  int add(int item) {\n    check(item);\n@    return item;\n  }\n"
        " private:\n  void clear() {\n  }\n};\n}\n",
        "int pad{0}(int a) {{\n  return a;\n}}\n",
        ["    struct Inner {};", "    auto inner = [] {};"],
    ),
}
MARK = "\n@ "


def edits_of(path):
    """The old text, and new ones: each line removed, doubled and altered, and each statement added."""
    sample, padding, statements = SAMPLES[path]
    before, _, after = sample.replace("\n@\t", MARK + "\t").partition(MARK)
    head, tail = before.split("\n"), (" " * (not after.startswith("\t")) + after).split("\n")[:-1]
    lines, rest = [*head, *tail], "".join(padding.format(number) for number in range(25))
    versions = [[*head, added, *tail] for added in [*statements, head[-1], "", "{", "}"]]
    for at, line in enumerate(lines):
        for replacement in ([], [line, line], [line.replace("item", "other")], [line.replace("(", "(\n")]):
            versions.append([*lines[:at], *replacement, *lines[at + 1 :]])
    old, *new = ("\n".join([*each, rest]).encode() for each in [lines, *versions])
    return old, [each for each in dict.fromkeys(new) if each != old]


@pytest.mark.parametrize("path", SAMPLES)
def test_the_hooks_outline_is_the_indexers_after_any_small_edit(path, tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "LARGE_BYTES", 0)
    old, edited = edits_of(path)
    with closing(open_index(make_project(tmp_path, "--- readme.md\n"))) as code:
        Versions(code).note(path, Version(content_digest(old), old))
        for new in edited:
            revision = Versions(code).compared(path, *(Version(content_digest(data), data) for data in (old, new)))
            indexed = extract(language_of(path), new).definitions
            assert [each._replace(doc="") for each in revision.new] == [each._replace(doc="") for each in indexed], new


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.ts", "A.java", "a.rb", "a.c"])
def test_a_statement_added_to_a_function_needs_no_parse_of_the_whole_file(path):
    old, _ = edits_of(path)
    new, parsed = old.replace(b"check(item)", b"check(item, 2)"), []

    def parse(data):
        parsed.append(data)
        return parsed_definitions(path, data)

    assert after_local_edit(parsed_definitions(path, old), old, new, parse) == parsed_definitions(path, new)
    assert parsed and all(b"pad" not in data.lower() for data in parsed)


def test_an_attribute_and_a_nested_function_added_in_a_body_are_journalled(tmp_path):
    agent = Claude(make_project(tmp_path, "--- a.py\nclass Cart:\n    def add(self):\n        go()\n        go()\n"))
    agent.edit("a.py", "(self):\n        go()", "(self):\n        self.count = 1\n        def inner(): ...")
    (edit,) = agent.events(Edited)
    assert {symbol.key for symbol in edit.symbols if symbol.change == "added"} == {"Cart.count", "Cart.add.inner"}
