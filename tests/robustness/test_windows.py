"""Windows cannot be run here, so its rules for paths and programs are put in by hand."""

import ntpath
import os
import sys
from types import SimpleNamespace

from context_doctor.core.tree import Entry
from context_doctor.hosts.shared import imports


def test_an_import_never_leads_to_another_machine(monkeypatch):
    monkeypatch.setattr(imports, "os", SimpleNamespace(path=ntpath))
    full = SimpleNamespace(stat=lambda path: Entry("file", 1))
    text = "@//elsewhere/share/a.md @docs/b.md"

    def targets(path):
        return [found.target for found in imports.find_imports(full, path, text, None)]

    assert targets(r"C:\app\CLAUDE.md") == [r"C:\app\docs\b.md"]
    assert targets(r"\\nas\work\CLAUDE.md") == [r"\\nas\work\docs\b.md"]


def test_a_program_is_not_looked_for_in_the_audited_directory(monkeypatch, cli):
    cli("engine", "--help")  # Nothing is imported under the other platform's name.
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "platform", "win32")

    cli("engine", "--no-such-option")

    assert "NoDefaultCurrentDirectoryInExePath".upper() in os.environ
