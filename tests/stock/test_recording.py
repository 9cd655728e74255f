"""The recorded data is what the hosts send today. If not, run scripts/record_stock.py."""

import json
from pathlib import Path

import pytest

from context_doctor.hosts.dsh import stock
from scripts import record_stock


def test_the_recorded_rows_are_those_that_the_host_ships(line):
    recorded = json.loads(Path(stock.data_file(line, "rows")).read_bytes())

    assert recorded == {**record_stock.record_rows(line), "plugins": record_stock.plugins_run(line)}


def test_the_recorded_schemas_are_those_of_the_host(line):
    recorded = json.loads(Path(stock.data_file(line, "schemas")).read_bytes())

    assert recorded == record_stock.record_schemas(line)


@pytest.mark.parametrize("name", ["headless", "sdk", "sdk-minimal"])
def test_the_recorded_costs_are_those_of_the_host(line, name):
    """The web's presets are compared with their requests in test_real_host.py."""
    stage, costs = record_stock.stages(line)[name], stock.costs(line)
    scene = costs.scenes[name]
    with record_stock.scratch() as (project, home):
        rows = record_stock.prepare(line, stage, home)
        keys = {row.id: stock.row_key(row.plugin, row.config) for row in rows}
        tool_rows = [row for row, key in keys.items() if key in scene.owners.values()]
        looks = record_stock.survey(line, stage, project, home, tool_rows)

    def recorded(change):
        return {part: costs.parts[n] for part, n in (scene.parts | change).items() if n is not None}

    assert record_stock.parts_of(looks["stock"]) == recorded({})
    assert record_stock.parts_of(looks["withServer"]) == recorded(scene.with_server)
    for row in tool_rows:
        assert record_stock.parts_of(looks["without"][row]) == recorded(scene.without[keys[row]])
