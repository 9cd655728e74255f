"""Tests that each client's folder runs, with its own `played` and `stage`."""

from tests.rig.client_reports import reported
from tests.rig.client_scripts import seeded, tour


class HistoryEqualsTheRecord:
    """A subclass gives `recorded(requests, runs)`: the totals in the provider's record."""

    def test_of_the_tour(self, played):
        assert reported(played) == self.recorded(played.requests(), tour(played))

    def test_of_a_seeded_script(self, stage):
        runs = seeded(stage.furnish(), 3)

        requests = stage.play(*runs)

        assert reported(stage) == self.recorded(requests, runs)
