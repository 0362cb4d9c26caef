from contextlib import closing

import pytest

from store.code.query.reader import open_index
from store.code.search.question import parse_question
from tests.support.projects import make_project


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what works out the character set?", ["determine", "charset"]),
        ("where are old rows left out?", ["old", "rows", "exclude"]),
        ("what is logged in the handler?", ["logged", "handler"]),
        ("what does the caller give to character_set?", ["caller", "give", "character", "set"]),
        ("character set", ["character", "set"]),
    ],
)
def test_a_phrase_in_a_sentence_counts_as_the_word_that_it_means(tmp_path, question, words):
    project = make_project(tmp_path, "--- a.py\ndef f(): ...\n")
    with closing(open_index(project, strict=True)) as reader:
        assert parse_question(question, reader).written == words
