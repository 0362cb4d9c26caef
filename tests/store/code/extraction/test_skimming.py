import pytest

from store.code.extraction.skimming import skim_names
from store.code.languages.registry import definitions, load_language
from store.code.model.words import runs

SOURCES = {
    "python": "a, (b, c) = Used()\nclass Cart(Used):\n    def total(self, used: Used):\n        self.sum = Used()\n",
    "typescript": "const { a, b: c } = Used();\nclass Cart { constructor(private sum: number, used: Used) {} }\n",
    "java": "record Pair(int a) {}\nclass Cart { Used sum = new Used(); Used total(Used used) { return null; } }\n",
    "go": "package a\ntype Cart struct { sum Used }\nfunc (c *Cart) Total(used Used) {}\n",
    "rust": "struct Cart { sum: Used }\nimpl Cart { fn total(&self, used: Used) {} }\nmacro_rules! make { () => {} }\n",
    "cpp": "#define LIMIT 1\nstruct Cart { Used sum; int total(Used used); };\nint Cart::total(Used used) {}\n",
    "ruby": "class Cart < Used\n  attr_reader :sum\n  def empty?(used)\n    @seen = Used.new\n  end\nend\n",
}


@pytest.mark.parametrize("language", SOURCES)
def test_skimming_finds_each_defined_name_and_not_those_that_are_only_used(language):
    source = SOURCES[language].encode()
    skimmed = set(runs(" ".join(skim_names(load_language(language), source))))
    assert {word for each in definitions(language, source) for word in runs(each.name)} <= skimmed
    assert b"Used" not in skimmed
