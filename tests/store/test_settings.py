from pathlib import Path

import pytest

from store.errors import SidecarError
from store.project import find_project
from store.settings import MEANINGS, Settings, load_settings, settings_paths, write_template


@pytest.fixture
def project(tmp_path):
    project = find_project(str(tmp_path))
    project.make_dirs()
    return project


def test_the_environment_beats_the_project_which_beats_the_user(project, monkeypatch):
    user, own = map(Path, settings_paths(project))
    user.write_text("hints = off\nhint_tokens = 1\nretention_days = 1\n")
    own.write_text("hint_tokens = 2\nretention_days = 2\n")
    monkeypatch.setenv("SIDECAR_RETENTION_DAYS", "3")
    assert load_settings(project) == Settings(hints="off", hint_tokens=2, retention_days=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line", ["hints=quiet", 'Hints = "Quiet"  # café', "\thints\t= 'quiet',"])
def test_a_file_is_read_as_people_write_and_save_it(project, encoding, line):
    Path(settings_paths(project)[0]).write_bytes(f"# mine\r\n\r\n{line}\r\n".encode(encoding))
    assert load_settings(project).hints == "quiet"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hints = loud", "line 2: hints must be one of off, quiet, normal, not 'loud'"),
        ("hint = off", "line 2: there is no setting 'hint'; the settings are hints, "),
        ("summary_tokens = 9000", "summary_tokens must be a whole number from 200 to 2000, not '9000'"),
        ("retention_days = -1", "whole number"),
        ("hints: off", "write `name = value`"),
    ],
)
def test_a_wrong_line_is_named_with_what_would_be_right(project, line, message):
    Path(settings_paths(project)[0]).write_text(f"# mine\n{line}\n", encoding="utf-8")
    with pytest.raises(SidecarError, match=message):
        load_settings(project)


def test_the_template_states_the_defaults_and_never_replaces_a_file(project):
    file = Path(write_template(project.home))
    assert load_settings(project) == Settings()
    file.write_text(file.read_text(encoding="utf-8").replace("# hints = normal", "hints = off"), encoding="utf-8")
    write_template(project.home)
    assert load_settings(project) == Settings(hints="off")


def test_every_setting_is_explained_and_documented():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text("utf-8")
    assert set(MEANINGS) == set(Settings._fields)
    for name, value in Settings()._asdict().items():
        default = "none" if value == "" else f"`{str(value).lower()}`"
        assert f"| `{name}` | {default} |" in manual
