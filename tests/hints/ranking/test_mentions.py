import pytest

from hints.ranking.mentions import named_lines


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("db/base.py:3, then db/base.py:7", 7),
        ("see ./base.py#L12", 12),
        ('File "C:\\work\\db\\base.py", line 5', 5),
        ('File "/app/db/base.py", line 5\nFile "/app/mail/base.py", line 90', 5),
        ("db/base.py and database.py:40", None),
    ],
)
def test_a_files_line_is_the_last_that_is_given_for_that_very_file(text, line):
    assert named_lines(text, ["db/base.py"]).get("db/base.py") == line
