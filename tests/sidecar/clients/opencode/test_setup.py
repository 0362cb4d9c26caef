import json
import sys

import pytest

from sidecar.clients.table import client_setup
from sidecar.install import jsonc
from tests.support.commands import sidecar
from tests.support.projects import make_project

COMMENTED = """\
// Mine.
{
    "$schema": "https://opencode.ai/config.json",
    "permission": {
        "*": "ask", // always
    },
    "mcp": {"other": {"type": "local", "command": ["other"]}}
}
"""


@pytest.fixture
def folder(scratch_home):
    made = scratch_home / ".config/opencode"
    made.mkdir(parents=True)
    return made


def test_comments_and_other_entries_outlast_install_and_uninstall(folder):
    (folder / "opencode.jsonc").write_text(COMMENTED)
    sidecar("install", "opencode")
    saved = (folder / "opencode.jsonc").read_text()
    assert "// Mine." in saved and "// always" in saved
    settings = jsonc.loads(saved)
    assert settings["mcp"]["sidecar"]["command"] == [sys.executable, "-I", "-m", "_session_sidecar", "serve"]
    assert list(settings["permission"].items()) == [("*", "ask"), ("sidecar_*", "allow")]
    assert "All is well" in sidecar("doctor").output

    sidecar("uninstall", "opencode")
    assert [path.name for path in folder.iterdir()] == ["opencode.jsonc"]
    assert (folder / "opencode.jsonc").read_text() == COMMENTED


def test_an_older_entry_is_updated_in_the_file_that_has_it(folder):
    older = {"type": "local", "command": ["/old/sidecar", "serve"], "environment": {"A": "b"}}
    (folder / "opencode.json").write_text(json.dumps({"mcp": {"sidecar": older}, "permission": "allow"}))
    (folder / "opencode.jsonc").write_text("{}")
    sidecar("install", "opencode")
    settings = json.loads((folder / "opencode.json").read_text())
    assert (settings["mcp"]["sidecar"]["command"][0], settings["permission"]) == (sys.executable, "allow")
    assert settings["mcp"]["sidecar"]["environment"] == {"A": "b"}
    assert (folder / "opencode.jsonc").read_text() == "{}"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("opencode.json", '{"mcp": {"sidecar": {"type": "remote", "url": "x"}}}', "another server"),
        ("opencode.json", '{"mcp": []}', "`mcp` is not an object"),
        ("opencode.json", '{"mcp": ', "does not parse"),
        ("plugins/session-sidecar.js", "export const Mine = () => ({})", "another plugin"),
    ],
)
def test_what_is_in_the_way_is_named_and_nothing_is_written(folder, name, content, cause):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(content)
    refused = sidecar("install", "opencode")
    assert (refused.exit_code, cause in refused.output) == (1, True)
    sidecar("uninstall", "opencode")
    assert [path.read_text() for path in folder.rglob("*") if path.is_file()] == [content]


def test_a_projects_files_name_no_path_of_this_machine_and_may_have_other_line_ends(tmp_path):
    setup = client_setup("opencode", make_project(tmp_path, "--- a.py\n").root)
    setup.install(["sidecar"])
    setup.save()
    plugin = tmp_path / ".opencode/plugins/session-sidecar.js"
    assert sys.prefix not in plugin.read_text() + (tmp_path / "opencode.json").read_text()
    plugin.write_bytes(plugin.read_bytes().replace(b"\n", b"\r\n"))
    assert client_setup("opencode", str(tmp_path)).has_current_hooks(["sidecar"])


def test_doctor_names_a_switch_and_a_missing_plugin(folder):
    (folder / "opencode.json").write_text('{"mcp": {"sidecar": {"enabled": false}}}')
    sidecar("install", "opencode")
    (folder / "plugins/session-sidecar.js").unlink()
    report = " ".join(sidecar("doctor").output.split())
    assert "`mcp.sidecar.enabled`" in report and "The hooks are missing" in report


def test_a_moved_configuration_is_followed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    sidecar("install", "opencode")
    assert (tmp_path / "opencode/plugins/session-sidecar.js").exists()
