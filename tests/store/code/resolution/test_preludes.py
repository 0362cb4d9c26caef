import pytest

from store.code.languages.registry import load_language
from store.code.model.facts import encode
from store.code.resolution.preludes import kept_prelude
from store.code.resolution.workspace import parse_prelude

PRELUDE = "python.prelude"
in_a_new_process = kept_prelude.__wrapped__


def test_a_kept_prelude_is_read_without_a_parser(tmp_path):
    parsed = in_a_new_process(str(tmp_path), load_language, PRELUDE)

    kept = in_a_new_process(str(tmp_path), lambda name: pytest.fail("It loaded a language."), PRELUDE)

    assert (kept.definitions, kept.entities, kept.expressions) == (
        parsed.definitions,
        parsed.entities,
        parsed.expressions,
    )


@pytest.mark.parametrize("length", [0, 3, 200])
def test_a_half_written_prelude_is_written_again(tmp_path, length):
    in_a_new_process(str(tmp_path), load_language, PRELUDE)
    [file] = (tmp_path / "preludes").iterdir()
    file.write_bytes(file.read_bytes()[:length])

    assert in_a_new_process(str(tmp_path), load_language, PRELUDE) == parse_prelude(load_language, PRELUDE)
    assert file.read_bytes() == encode(parse_prelude(load_language, PRELUDE))
