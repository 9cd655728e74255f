import pytest

from context_doctor.hosts.dsh.plugin import PACKAGE

ROW = f"- id: context-doctor\n  name: {PACKAGE}\n  config:\n    thresholdRatio: 0.5\n"
OTHER = "-   id: 'tools'   # odd spacing, 中文 🙂\n    config: {mode: !!js process.env.MODE}\n"
SECTION = "context-doctor:\n  thresholdRatio: 0.5\n"
SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
}
CASES = {
    "the only row": (f"# Notes.\n{ROW}", "# Notes.\n[]\n"),
    "between rows": (f"{OTHER}{ROW}\n# About it.\n{OTHER}", f"{OTHER}\n# About it.\n{OTHER}"),
    "twice": (f"{ROW}{OTHER}- {{id: context-doctor, disabled: true}}", OTHER),
    "a lone dash": (f"{OTHER}-\n  id: context-doctor\n  disabled: true\n", OTHER),
    "an empty value": (f"- id: context-doctor\n  config:\n# Next.\n{OTHER}", f"# Next.\n{OTHER}"),
    "a block text": (f"- id: context-doctor\n  x: |\n    a\n\n# b\n{OTHER}", f"\n# b\n{OTHER}"),
    "an alias": (
        "- id: a\n  config: &c {}\n- id: context-doctor\n  config: *c\n- id: b\n",
        "- id: a\n  config: &c {}\n- id: b\n",
    ),
    "json": ('[{"id": "context-doctor"}, {"id": "a"}]\n', '[ {"id": "a"}]\n'),
    "last in json": ('[{"id": "a"}, {"id": "context-doctor"}]\n', '[{"id": "a"}]\n'),
    "another's row": ("- {id: context-doctor, name: other}\n",) * 2,
    "a mere mention": ("# context-doctor\n- id: a\n  config: {id: context-doctor}\n",) * 2,
}


@pytest.fixture
def profiles(workspace):
    """Two profiles that list the plugin. Uninstalling needs no host."""
    for name in ("web", "headless"):
        manifest = f'{{"dsh": {{"profile": {{"bundles": ["{PACKAGE}"]}}}}}}'
        workspace.write(f"~/.dsh/profiles/{name}/package.json", manifest)
    return workspace


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_only_our_rows_leave_the_patch(profiles, cli, before, after, save):
    patch = profiles.write("~/.dsh/profiles/web/cordis.patch.yml", save(before))

    outcome = cli("uninstall")

    assert patch.read_bytes() == save(after)
    assert ("Settings removed" in outcome.out) == (before != after)


def test_the_homes_settings_go_with_the_last_profile(profiles, cli):
    theirs = "# The theme.\nui-theme:\n  preference: dark\n"
    settings = profiles.write("~/.dsh/settings.yaml", SECTION + theirs)
    patch = profiles.write("~/.dsh/cordis.patch.yml", OTHER + ROW)

    cli("uninstall", "--profile", "headless")
    assert (settings.read_text(), patch.read_text("utf-8")) == (SECTION + theirs, OTHER + ROW)

    assert "已清除设置  ~/.dsh/settings.yaml" in cli("uninstall", "--lang", "zh").out
    assert (settings.read_text(), patch.read_text("utf-8")) == (theirs, OTHER)


@pytest.mark.parametrize(
    ("entry", "ours"),
    [
        ("config: {thresholdRatio: 0.5}", True),
        (f"name: {PACKAGE}, disabled: true", True),
        ("config: {thresholdRatio: 0.5, theirs: 1}", False),
        ("disabled: true", False),
    ],
)
def test_without_the_plugin_only_a_row_that_shows_itself_ours_goes(workspace, cli, entry, ours):
    workspace.write("~/.dsh/profiles/web/package.json", '{"dsh": {"profile": {"bundles": []}}}')
    text = f"{OTHER}- {{id: context-doctor, {entry}}}\n"
    patches = [
        workspace.write(f"~/.dsh/{at}cordis.patch.yml", text) for at in ("profiles/web/", "")
    ]
    settings = workspace.write("~/.dsh/settings.yaml", "context-doctor: {theirs: 1}\n")

    assert cli("uninstall").status == 0

    assert {patch.read_text("utf-8") for patch in patches} == {OTHER if ours else text}
    assert "theirs" in settings.read_text()


@pytest.mark.parametrize(
    "patch",
    [f"{ROW}- key: hunter2: x\n", "- id: context-doctor\n  config: &c {}\n- {config: *c}\n"],
    ids=["broken", "an anchor that another row needs"],
)
def test_a_patch_that_cannot_be_cut_safely_stops_uninstall(profiles, cli, patch):
    file = profiles.write("~/.dsh/profiles/web/cordis.patch.yml", patch)

    refused = cli("uninstall")

    assert refused.status == 2
    assert f"{file}: cannot take out the context-doctor entry" in refused.err
    assert "hunter2" not in refused.err
    assert file.read_text() == patch
    assert PACKAGE in profiles.path("~/.dsh/profiles/headless/package.json").read_text()
