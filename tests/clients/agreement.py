"""Hold a prediction against the request that the real client sends."""

import re

from msgspec.structs import replace

from context_doctor.core.tokens import byte_size, count
from context_doctor.core.tree import Disk
from context_doctor.hosts import open_host
from context_doctor.hosts.codex.stock import stock
from context_doctor.hosts.interface import Probe, Setup
from context_doctor.hosts.shared.servers import wire
from tests.rig import client_request as sent
from tests.rig.client_oracle import record


def predict(client, cwd, home, env=None, probe_mcp=False, **options):
    setup = Setup(Disk(), {"HOME": str(home), **(env or {})}, **options)
    if probe_mcp:  # The recorded client runs without a terminal, and so asks for no approval.
        names = (server.name for server in open_host(client, setup).predict(str(cwd)).tools.servers)
        setup = replace(setup, probe=Probe(str(cwd), named=frozenset(names)))
    return open_host(client, setup).predict(str(cwd))


def agreed(client, cwd, home, env=None, **options):
    """The prediction and the request, once they are shown to hold the same files and skills."""
    context = predict(client, cwd, home, env, **options)
    request = record(client, cwd, home, env, options.get("profile"))
    {"codex": _same_as_codex, "claude": _same_as_claude}[client](context, request)
    return context, request


def request_tokens(request):
    """Every text and tool definition, in the client's vocabulary."""
    vocabulary = "o200k"
    if "messages" in request:
        is_new = re.search(r"claude-[a-z]+-(4-[78]|[5-9])", request["model"])
        vocabulary = "estimate" if is_new else "estimate-old"
    pieces = [*sent.texts(request), *map(wire, sent.tools(request).values())]
    return sum(count(piece, vocabulary) for piece in pieces)


def _same_as_codex(context, request):
    block, files = sent.codex_instructions(request), context.instructions.files
    body = block.partition("<INSTRUCTIONS>\n")[2].removesuffix("\n</INSTRUCTIONS>")
    assert "\n\n".join(f.sent for f in files) == body.replace("\n\n--- project-doc ---", "", 1)
    assert context.instructions.block_bytes == byte_size(block)
    assert context.instructions.block_tokens == count(block, "o200k")

    catalog, listed = sent.codex_catalog(request), sent.codex_skills(request)
    skills = context.catalog.skills
    assert [skill.name for skill in skills] == [name for name, _, _ in listed]
    for skill, (_, text, path) in zip(skills, listed, strict=True):
        if not skill.stock:
            assert (skill.sent, Disk().real(skill.origin.path)) == (text, Disk().real(path))
    assert context.catalog.block_bytes == byte_size(catalog)
    # Only the size of a built-in's description is known, so a shortened one is prorated.
    own = stock().skills
    shortened = [t for n, t, _ in listed if n in own and 0 < len(t) < own[n].bytes - 1]
    slack = 8 * len(shortened)
    assert abs(context.catalog.block_tokens - count(catalog, "o200k")) <= slack


def _same_as_claude(context, request):
    files = [
        (path, _without_notices(text, label)) for path, label, text in sent.claude_files(request)
    ]
    assert [(file.path, _as_quoted(file)) for file in context.instructions.files] == files
    blocks = "".join(sent.claude_instructions(request))
    slack = 150 if "\n> WARNING: MEMORY.md" in blocks else 0  # Its notice quotes the file.
    assert abs(context.instructions.block_bytes - byte_size(blocks)) <= slack

    lines = sent.claude_skills(request)
    assert [skill.name for skill in context.catalog.skills] == list(lines)
    for skill in context.catalog.skills:
        if not skill.stock:
            text = re.sub(r"^( \(\S+\))?(: |$)", "", lines[skill.name][len(skill.name) + 2 :])
            assert (skill.name, skill.sent.replace("<", "&lt;").replace(">", "&gt;")) == (
                skill.name,
                text,
            )
    assert context.catalog.block_bytes == byte_size(sent.claude_listing(request))


def _without_notices(text, label):
    if "memory" not in label:
        return text
    return text.partition("\n\n")[2].partition("\n> \n> WARNING: MEMORY.md")[0]


def _as_quoted(file):
    return re.sub("(?m)^(?!> )", "> ", file.sent) if file.path.endswith("MEMORY.md") else file.sent
