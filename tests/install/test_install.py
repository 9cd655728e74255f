import json
import shutil
import sys
from pathlib import Path

import pytest

from context_doctor.hosts.dsh.install.command import Command
from context_doctor.hosts.dsh.plugin import PACKAGE, bundle_directory
from tests.install.conftest import edit_json

WEB = ("--profile", "web")
USER_PATCH = """\
# My own notes.
- id: tool-skill   # keep this short
  config: {catalogDescriptionMaxLength: !!js 100 + 100}
"""


def test_a_fresh_home_gets_both_profiles_and_a_second_run_changes_nothing(machine, cli):
    first = cli("install")

    assert (first.status, first.err) == (0, "")
    assert "Installed in  ~/.dsh/profiles/web\n" in first.out
    assert "dsh --profile web --dump-config" in first.out
    assert "not tested" not in first.out
    assert "\n- id: context-doctor\n" in machine.dump("headless")
    note = machine.web / "node_modules" / PACKAGE / "engine.json"
    assert json.loads(note.read_text()) == {"python": sys.executable}

    before, inode = machine.files(), note.stat().st_ino
    second = cli("install", *WEB, "--lang", "zh")

    assert "已是最新  ~/.dsh/profiles/web" in second.out
    assert (machine.files(), note.stat().st_ino) == (before, inode)


def test_uninstall_leaves_every_byte_of_a_customised_profile_as_it_was(machine, cli):
    machine.dump()
    (machine.web / "cordis.patch.yml").write_text(USER_PATCH)
    manifest = machine.web / "package.json"
    own = json.loads(manifest.read_text()) | {"description": "我的配置 \ud83d"}
    text = json.dumps(own, indent="\t", ensure_ascii=False) + "\n"
    manifest.write_bytes(text.replace("\n", "\r\n").encode(errors="backslashreplace"))
    before, dump = machine.files(), machine.dump()

    assert cli("install", *WEB).status == 0
    assert (machine.web / "cordis.patch.yml").read_text() == USER_PATCH
    removed = cli("uninstall")

    assert "Removed from  ~/.dsh/profiles/web\n" in removed.out
    assert (machine.files(), machine.dump()) == (before, dump)
    assert cli("uninstall").out == "The plugin is not installed; nothing was changed.\n"


def test_an_older_build_is_replaced_whole_and_its_setting_is_kept(machine, cli):
    cli("install", *WEB)
    for copy in machine.web.glob(f"*/{PACKAGE}"):
        edit_json(copy / "package.json", lambda manifest: manifest.update(version="0.0.1"))
        (copy / "index.js").write_text("throw new Error('old')")
        (copy / "retired.js").write_text("")
    row = "- id: context-doctor\n  config:\n    thresholdRatio: 0.55\n"
    (machine.web / "cordis.patch.yml").write_text(row)

    assert "Updated in" in cli("install", *WEB).out

    for folder in ("node_modules", "local"):
        copy = machine.web / folder / PACKAGE
        assert (copy / "index.js").read_bytes() == Path(bundle_directory(), "index.js").read_bytes()
        assert not (copy / "retired.js").exists()
    assert "thresholdRatio: 0.55" in machine.dump()


def test_install_mends_a_profile_whose_plugin_files_were_deleted(machine, cli):
    cli("install", *WEB)
    shutil.rmtree(machine.web / "node_modules")
    shutil.rmtree(machine.web / "local")

    assert "Updated in" in cli("install", *WEB).out
    assert "\n- id: context-doctor\n" in machine.dump()


def test_a_broken_patch_in_the_second_profile_undoes_the_first_and_shows_no_value(machine, cli):
    machine.dump("headless")
    patch = machine.dsh_home / "profiles" / "headless" / "cordis.patch.yml"
    patch.write_text("- id: llm-deepseek\n  config: {apiKey: *hunter2}\n")
    before = machine.files()

    refused = cli("install")

    assert (refused.status, refused.out) == (2, "")
    assert f"{patch}: not valid YAML (line 2," in refused.err
    assert "hunter2" not in refused.err
    assert machine.files() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"token": hunter2}', "not valid JSON (line 2)"),
        (b"", "not valid JSON (line 1)"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "dsh.profile.bundles must be a list"),
        (b'{"dependencies": [], "dsh": {"profile": {"bundles": []}}}', "dependencies an object"),
        (b'\xef\xbb\xbf{"dsh": {"profile": {"bundles": []}}}', "starts with a BOM"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=["syntax", "empty", "nested", "list", "dependencies", "bom", "utf-16"],
)
def test_a_broken_manifest_stops_install_with_the_cause(newest, cli, content, cause):
    (newest.web / "package.json").write_bytes(content)
    before = newest.files()

    refused = cli("install")

    assert refused.status == 2
    assert f"{newest.web / 'package.json'}: " in refused.err
    assert cause in refused.err
    assert "hunter2" not in refused.err
    assert newest.files() == before


@pytest.mark.parametrize("unpacked", [True, False])
def test_a_strangers_package_of_the_same_name_is_never_touched(newest, cli, unpacked):
    edit_json(newest.web / "package.json", lambda m: m["dependencies"].update({PACKAGE: "^2.0.0"}))
    (newest.web / "cordis.patch.yml").write_text("- id: context-doctor\n  config: {theirs: 1}\n")
    if unpacked:
        (newest.web / "node_modules" / PACKAGE).mkdir(parents=True)
        (newest.web / "node_modules" / PACKAGE / "package.json").write_text('{"version": "2.0.0"}')
    before = newest.files()

    refused, left = cli("install"), cli("uninstall")

    assert refused.status == 2
    assert f"dsh plugin --profile web remove {PACKAGE}" in refused.err
    assert "Someone else's package" in left.out
    assert newest.files() == before


def test_another_plugin_with_our_row_id_is_refused(newest, cli):
    (newest.web / "cordis.patch.yml").write_text("- insert: [{id: context-doctor, name: other}]\n")
    before = newest.files()

    assert "another plugin has the row id context-doctor" in cli("install", *WEB).err
    assert newest.files() == before


def _host_that_prints(folder, version):
    command = folder / "dsh"
    command.write_text(f"#!/bin/sh\necho '{version}'\n")
    command.chmod(0o755)
    return command


@pytest.mark.parametrize(
    ("version", "language", "message"),
    [
        ("0.1.0-rc.8", "en", "DSH 0.1.0-rc.8 is too old for the plugin; upgrade to 0.1.5"),
        ("0.1.4", "zh", "请升级到 0.1.5 或更新的版本（未做任何改动）"),
        ("Distributed Shell", "en", "does not print a DSH version"),
    ],
)
def test_a_host_that_would_not_load_the_plugin_is_refused(
    home, tmp_path, cli, version, language, message
):
    refused = cli("install", "--dsh", _host_that_prints(tmp_path, version), "--lang", language)

    assert refused.status == 2
    assert message in refused.err
    assert not any(home.iterdir())


def test_a_newer_host_is_accepted_and_called_untested(newest, cli, monkeypatch):
    run = Command._run
    monkeypatch.setattr(
        Command, "_run", lambda *words, **more: run(*words, **more).replace("0.2.1-rc.2", "0.10.0")
    )

    assert "This DSH was not tested" in cli("install", *WEB).out


def test_the_command_may_be_given_from_the_home(home, cli):
    _host_that_prints(home, "0.1.4")

    assert "DSH 0.1.4 is too old" in cli("install", "--dsh", "~/dsh").err


def test_without_dsh_install_says_how_to_name_it(home, cli, monkeypatch):
    monkeypatch.setenv("PATH", str(home))

    assert "give its path with --dsh" in cli("install").err


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [
        ("install", "wbe", 'profile "wbe" does not exist'),
        ("install", "../web", "is not a profile name"),
        ("uninstall", "wbe", "no such profile"),
    ],
)
def test_a_wrong_profile_name_is_refused(newest, cli, command, name, message):
    before = newest.files()

    assert message in cli(command, "--profile", name).err
    assert newest.files() == before


def test_an_interrupted_upgrade_puts_the_old_build_back(newest, cli, monkeypatch):
    cli("install", *WEB)
    (newest.web / "node_modules" / PACKAGE / "index.js").write_text("// the old build")
    before = newest.files()

    def press_control_c(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Command, "dump_config", press_control_c)

    assert cli("install", *WEB).status == 130
    assert newest.files() == before


def test_a_file_in_the_way_is_named_and_the_first_copy_is_taken_back(newest, cli):
    (newest.web / "local").write_text("mine")
    before = newest.files()

    assert f"{newest.web / 'local'}: File exists" in cli("install", *WEB).err
    assert newest.files() == before


def test_install_keeps_out_while_the_host_holds_the_profiles_lock(newest, cli):
    (newest.web / "package.json.lock").write_text("1\n")
    before = newest.files()

    assert "another program is changing this file" in cli("install", *WEB).err
    assert newest.files() == before


def test_a_linked_manifest_stays_a_link_and_a_linked_checkout_is_not_emptied(newest, cli, tmp_path):
    manifest, kept = newest.web / "package.json", tmp_path / "dotfiles.json"
    manifest.rename(kept)
    manifest.symlink_to(kept)
    kept.chmod(0o600)
    checkout = shutil.copytree(bundle_directory(), tmp_path / "checkout")
    (newest.web / "node_modules").mkdir()
    (newest.web / "node_modules" / PACKAGE).symlink_to(checkout)

    assert cli("install", *WEB).status == 0

    assert manifest.is_symlink()
    assert PACKAGE in kept.read_text()
    assert kept.stat().st_mode & 0o777 == 0o600
    assert (checkout / "index.js").exists()
    assert not (checkout / "engine.json").exists()
