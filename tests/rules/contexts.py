"""Contexts built by hand, so that a rule is tested apart from any host."""

import os

from context_doctor.core.model import (
    Catalog,
    Context,
    HostInfo,
    InstructionFile,
    Instructions,
    Origin,
    Skill,
    Tool,
)
from context_doctor.core.settings import Settings
from context_doctor.core.tokens import byte_size
from context_doctor.core.tree import Disk
from context_doctor.hosts.dsh.tokens import count
from context_doctor.rules import findings

ROOT = os.path.abspath("/no/such/project")


def at(name, root=ROOT):
    return os.path.normpath(os.path.join(root, name))


def file(name, text, *, sent=None, scope="project", root=ROOT, **fields):
    sent, path = text if sent is None else sent, at(name, root)
    sizes = byte_size(text), byte_size(sent), count(sent)
    return InstructionFile(path, fields.pop("real_path", path), scope, text, sent, *sizes, **fields)


def skill(name, description, *, sent=None, root=ROOT, **fields):
    sent = description if sent is None else sent
    origin = Origin("project", "filesystem", at(f"skills/{name}/SKILL.md", root))
    tokens = count(f"- `{name}`: {sent}\n")
    clipped = sent != description
    return Skill(name, origin, description, sent, tokens, count(sent), clipped, 3, **fields)


def tool(name, server, *, tokens=50, signature=None, **fields):
    return Tool(name, tokens, tokens * 4, signature or name, server, **fields)


def context(*files, skills=(), root=ROOT, **fields):
    catalog = Catalog(tuple(skills), 0, sum(skill.tokens for skill in skills))
    return Context(
        str(root),
        str(root),
        HostInfo("any", "1", "deepseek"),
        0,
        Instructions(files),
        catalog,
        **fields,
    )


def find(*files, **fields):
    return findings.find(context(*files, **fields), Disk(), Settings())


def spots(findings):
    return [(finding.rule, finding.line) for finding in findings]
