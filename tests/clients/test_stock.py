"""The recorded sizes are those of the clients that the tests install."""

import msgspec
import pytest

from scripts.record_clients import RECORDERS, Scratch


def leaves(value, path=""):
    if isinstance(value, dict | list | tuple):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, item in items for k, v in leaves(item, f"{path}/{key}").items()}
    return {path: value}


@pytest.mark.parametrize("client", RECORDERS)
def test_the_data_file_is_not_stale(client, tmp_path):
    module, recorder = RECORDERS[client]

    some = {"only": ["opus"] if client == "claude" else ["gpt-6.3-astra", ""]}  # All take too long.
    fresh = leaves(msgspec.to_builtins(recorder(Scratch(tmp_path.resolve(), client), **some)))

    # Prompts and tools mention the month and the machine, so large figures may move a little.
    close = {
        k: pytest.approx(v, rel=0.01, abs=3) if type(v) is int else v for k, v in fresh.items()
    }
    stored = leaves(msgspec.to_builtins(module.stock()))
    stored = {key: stored.get(key) for key in fresh}
    assert stored == close, "run: python -m scripts.record_clients"
