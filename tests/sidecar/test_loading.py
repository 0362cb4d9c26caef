import py_compile
from importlib.util import module_from_spec

import pytest

from sidecar.loading import CachedFinder


def compiled(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    return py_compile.compile(str(file), invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)


@pytest.mark.parametrize(("path", "is_package"), [("part.py", False), ("part/__init__.py", True)])
def test_current_bytecode_is_loaded_as_its_source_file(tmp_path, path, is_package):
    compiled(tmp_path / path, "VALUE = 1\n")
    spec = CachedFinder().find_spec("hints.part", [str(tmp_path)])
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    assert (module.VALUE, module.__file__) == (1, str(tmp_path / path))
    assert spec.submodule_search_locations == ([str(tmp_path / "part")] if is_package else None)


def test_the_bytecode_of_an_edited_source_is_left_to_the_standard_importer(tmp_path):
    compiled(tmp_path / "part.py", "VALUE = 1\n")
    (tmp_path / "part.py").write_text("VALUE = 22\n")
    assert CachedFinder().find_spec("hints.part", [str(tmp_path)]) is None


def test_bytecode_that_was_cut_short_is_left_to_the_standard_importer(tmp_path):
    with open(compiled(tmp_path / "part.py", "VALUE = 1\n"), "r+b") as cached:
        cached.truncate(24)
    assert CachedFinder().find_spec("hints.part", [str(tmp_path)]) is None


def test_the_modules_of_others_are_left_alone(tmp_path):
    compiled(tmp_path / "part.py", "VALUE = 1\n")
    assert CachedFinder().find_spec("storefront.part", [str(tmp_path)]) is None
