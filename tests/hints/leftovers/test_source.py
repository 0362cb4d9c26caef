import pytest

from hints.leftovers.source import FileText, is_record


@pytest.mark.parametrize(
    ("path", "text", "region"),
    [
        ("a.py", "x = '#' + name", "code"),
        ("a.py", 'def f():\n    """Says\n    name."""', "doc"),
        ("a.py", 'x = """\nname"""', "string"),
        ("a.rb", "x # it's a name", "comment"),
        ("a.ts", "x = `a\nname`", "string"),
        ("a.js", "x = 'http://a' + name", "code"),
        ("a.rs", "fn f<'a>(name: &'a str)", "code"),
        ("a.java", "/** A name. */", "doc"),
        ("a.c", 'f(\'"\', name, "")', "code"),
        ("a.vue", "<script>x</script><p>{{ name }}</p>", "text"),
        ("a.yaml", "name: 1", "text"),
    ],
)
def test_code_is_told_from_strings_and_comments(path, text, region):
    assert FileText(path, text).region_at(text.index("name")) == region


@pytest.mark.parametrize(
    "path",
    [
        "CHANGES.rst",
        "docs/release-notes.md",
        "db/migrate/20240101_add.rb",
        "db/migration/V2__add.sql",
        "vendor/a/b/c.go",
    ],
)
def test_what_records_the_past_or_is_foreign_is_left_alone(path):
    assert is_record(path)


@pytest.mark.parametrize("path", ["db/migrations/loader.py", "blog/views.py", "blog/templates/post.html", "README.md"])
def test_ordinary_files_in_such_folders_are_no_records(path):
    assert not is_record(path)
