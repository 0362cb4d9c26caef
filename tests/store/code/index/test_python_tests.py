import pytest

from store.code.model.pytest_settings import pytest_settings
from store.code.query.reader import open_index
from tests.support.indexing import refresh
from tests.support.projects import make_project, write_files

FILES = """
--- pkg/tests.py
def test_odd(value):
    pass
--- shop/tests.py
class CartTests:
    pass
--- qa/check_cart.py
def check_total():
    pass
--- tests/helpers.py
x = 1
"""
BY_PATH = ["pkg/tests.py", "shop/tests.py", "tests/helpers.py"]


def marked(project):
    code = open_index(project)
    try:
        return code.associations.test_paths("", 10)
    finally:
        code.close()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", "[pytest]\npython_files =\n    a_*.py  # Ours.\n    b_*.py\ntestpaths = qa\n"),
        ("setup.cfg", "[flake8]\ntestpaths = no\n[tool:pytest]\ntestpaths = qa\npython_files = a_*.py b_*.py\n"),
        ("pyproject.toml", '[tool.pytest.ini_options]\npython_files = [\n"a_*.py",\n"b_*.py",\n]\ntestpaths = "qa"\n'),
    ],
)
def test_settings_are_read_in_each_format_from_the_nearest_folder(name, text):
    assert pytest_settings("web/qa", {f"web/{name}": text}.get) == ("web", ("a_*.py", "b_*.py"), ("qa",))


def test_the_marks_follow_the_settings_as_they_come_and_go(tmp_path):
    project = make_project(tmp_path, FILES)
    refresh(project)
    assert marked(project) == BY_PATH
    write_files(tmp_path, "--- pytest.ini\n[pytest]\npython_files = check_*.py\n")
    refresh(project)
    assert marked(project) == ["qa/check_cart.py", "shop/tests.py", "tests/helpers.py"]
    (tmp_path / "pytest.ini").unlink()
    refresh(project)
    assert marked(project) == BY_PATH


def test_a_module_named_tests_is_production_code_while_production_code_imports_it(tmp_path):
    project = make_project(tmp_path, f"{FILES}--- pkg/defaults.py\nfrom .tests import test_odd\nALL = [test_odd]\n")
    refresh(project)
    assert marked(project) == BY_PATH[1:]
    write_files(tmp_path, "--- pkg/defaults.py\nALL = []\n")
    refresh(project)
    assert marked(project) == BY_PATH
