import codecs
import subprocess

import pytest

from store.code.model.text import content_digest, decode_source, is_binary, without_merge_markers
from store.code.model.words import any_of, bag_of_terms, spaced, terms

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


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("页面路由", "负责处理页面路由的跳转" * 12),
        ("キャッシュ", "結果をキャッシュに保存する"),
        ("라우팅", "페이지 라우팅을 처리한다"),
        ("ระบบ", "ทดสอบระบบใหม่"),
        ("settle_batch", "请修复settle_batch在空列表时的问题"),
    ],
)
def test_the_pieces_of_a_word_are_found_inside_unspaced_text(word, sentence):
    pieces = terms(word)[:-1]
    assert pieces
    assert set(pieces) <= set(bag_of_terms(sentence).split())


def test_a_name_inside_unspaced_text_stands_alone():
    assert spaced("请修复cart.settle_batch在空列表时 größe").split() == [
        "请修复",
        "cart.settle_batch",
        "在空列表时",
        "größe",
    ]
