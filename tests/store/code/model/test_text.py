import codecs
import subprocess

import pytest

from store.code.model.text import content_digest, decode_source, is_binary, without_merge_markers
from store.code.model.words import any_of, bag_of_terms, terms

CLEAN = "# café\ndef total():\n    return 1\n"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        *(CLEAN.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1")),
    ],
)
def test_source_reads_the_same_however_it_was_saved(saved):
    assert not is_binary(saved)
    assert decode_source(saved) == CLEAN


def test_a_declared_encoding_is_honoured():
    text = "# -*- coding: koi8-r -*-\nимя = 1\n"
    assert decode_source(text.encode("koi8-r")) == text


def test_one_bad_byte_does_not_garble_the_rest():
    assert decode_source("größe = 'é".encode() + b"\xff'") == "größe = 'é\ufffd'"


def test_our_side_of_a_conflict_stays_on_its_lines():
    text = "a\n<<<<<<< HEAD\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> topic\nb\n"
    assert without_merge_markers(text) == "a\n\nours\n\n\n\n\n\nb\n"


def test_the_digest_is_the_one_that_git_gives():
    done = subprocess.run(["git", "hash-object", "--stdin"], input=b"text\n", capture_output=True, check=True)
    assert content_digest(b"text\n") == done.stdout.decode().strip()


def test_identifiers_split_and_stay_whole():
    assert terms("HTTPServer.get_order_by größeÄ") == [
        *("http", "server", "httpserver"),
        *("get", "order", "by", "getorderby"),
        "größeä",
    ]


def test_no_term_is_read_as_query_syntax():
    assert any_of(['a" OR body:*', "NEAR"]) == '"a  OR body:*" OR "NEAR"'


def test_a_file_is_searched_by_the_same_terms_as_a_question():
    text = "x=getOrderBy(9lives)→größe; a.b_c['key']"
    assert sorted(bag_of_terms(text).split()) == sorted(terms(text))
