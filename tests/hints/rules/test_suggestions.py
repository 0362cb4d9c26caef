"""The grounds for a start hint, under weights by which every candidate is worth saying."""

import pytest

from hints.ranking.weights import SHIPPED
from hints.rules.suggestions import where_to_start
from hints.situation import Situation, Sources
from store.sessions.events import Hinted, Lead, Prompted, Read, Surveyed
from store.settings import Settings
from tests.support.indexing import indexed
from tests.support.sessions import folded

EAGER = SHIPPED._replace(start=SHIPPED.start._replace(threshold=0.0), next=SHIPPED.next._replace(threshold=0.0))
NAMED = Lead("cart.py", (("name.exact", 1.0),), "total", 1, "named in the request")
ALIKE = Lead("tax.py", (("text.file", 1.0),), "", 0, "shares words with the request")
DESCRIPTION = " ".join(["word"] * 30)


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    files = "--- cart.py\ndef total(): ...\n--- tax.py\ndef rate(): ...\n--- other.py\nx = 1\n"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECAR_HOME", str(tmp_path_factory.mktemp("state")))
        return indexed(tmp_path_factory.mktemp("shop"), files, with_git=False)


def starting_files(code, prompt, before=()):
    events = [Prompted(prompt), Surveyed((), (NAMED, ALIKE))]
    hints = where_to_start(Situation(folded(*before, *events), events, code, Settings(), Sources(weights=EAGER)))
    return {path for hint in hints for path in hint.files}


def test_a_first_description_is_grounds_for_any_file(code):
    assert starting_files(code, DESCRIPTION) == {"cart.py", "tax.py"}


def test_a_short_request_is_grounds_only_for_the_file_that_it_names(code):
    assert starting_files(code, "fix total()") == {"cart.py"}


@pytest.mark.parametrize("earlier", [Read("other.py"), Hinted("start", "other.py", "Start.", ("other.py",), 5)])
def test_a_later_description_is_grounds_only_for_the_file_that_it_names(code, earlier):
    assert starting_files(code, DESCRIPTION, [earlier]) == {"cart.py"}


def test_a_request_that_adds_to_work_under_way_gets_no_place_to_start(code):
    assert starting_files(code, "fix total()", [Prompted(DESCRIPTION), Read("other.py")]) == set()


def test_a_file_that_an_earlier_rule_forbids_changing_is_not_suggested(code):
    assert starting_files(code, DESCRIPTION, [Prompted("Never edit tax.py.")]) == {"cart.py"}
