import pytest

from lcs_tui import Experiment, InputError
from lcs_tui.formats.library import FOLDER

BY_HAND = FOLDER / "pipeline-given.rules"


@pytest.fixture
def player(play):
    """At midnight, when the town takes 1 an hour, with the pressure on target."""
    player = play("pipeline", leaks=0, surprises=0)
    player.state.pipe.pressure = 8
    return player


def test_pressure_follows_inflow_less_demand(player):
    assert player.do("pump 1") == (100, "The pump sends 1 against a demand of 1, and the pressure stays at 8")
    assert player.do("pump 4")[0] == 40
    assert player.do("pump 0") == (60, "The pump sends 0 against a demand of 1, and the pressure falls to 10")
    assert player.sensed() == "pressure very high, demand 1, surplus, rising"
    assert player.signals.measure / player.signals.per == pytest.approx(200 / 3)


def test_a_leak_shows_only_as_missing_gas_and_costs_until_the_alarm(player):
    player.experiment.set(leaks=1)
    assert player.do("pump 1")[0] == 80
    player.experiment.set(leaks=0)
    assert "leak" in str(player.picture().lines[3])
    assert player.do("pump 2")[0] == 80 - 100
    assert player.sensed() == "pressure low, demand 1, balanced, falling"
    assert player.do("alarm") == (200 + 100, "The alarm gets a leak mended, and the pressure rises to 8")
    assert player.sensed() == "pressure low, demand 1, surplus, steady"
    assert player.do("alarm") == (80 - 100, "The alarm is false, and the pressure rises to 9")
    assert str(player.picture().lines[-1]) == " leaks 1 found 1 false 1"


def test_holding_the_pressure_without_spotting_leaks_is_not_enough(write):
    pumping = "\n".join(line for line in BY_HAND.read_text().splitlines() if "-> pump" in line)
    assert Experiment.open("pipeline", rules=BY_HAND).solved()
    assert not Experiment.open("pipeline", rules=write("pumping.rules", pumping)).solved()


@pytest.mark.parametrize(("field", "value"), [("pressure", 17), ("inflow", 5), ("demand", 0), ("hours", -1)])
def test_an_impossible_pipe_is_refused(player, field, value):
    player.state.pipe[field] = value
    with pytest.raises(InputError, match=field):
        player.check()


def test_holland_learns_it(gap_closed):
    assert gap_closed("pipeline", BY_HAND) >= 0.8
