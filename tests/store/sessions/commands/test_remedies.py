import pytest

from store.sessions.commands.remedies import bare


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pytest  -q 2>&1 | tail -5", "pytest -q"),
        ("pytest -k 'a or b' | tail", "pytest -k 'a or b'"),
        ("mytool 'a | b'", "mytool 'a | b'"),
        ('mytool "a | b"', 'mytool "a | b"'),
        ("cat data | mytool", "cat data | mytool"),
        ("ls | head", ""),
    ],
)
def test_only_what_shapes_a_commands_output_is_dropped(command, expected):
    assert bare(command) == expected
