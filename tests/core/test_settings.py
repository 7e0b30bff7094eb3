import pytest

from lcs_tui import InputError
from lcs_tui.core.settings import parse_settings
from lcs_tui.learners.xcs.state import XcsSettings

DECLARED = XcsSettings.declared()


def test_a_setting_goes_by_its_name_or_the_papers_symbol():
    given = {"beta": "0.1", "θ_GA": 50, "N": "1e3", "epsilon0": 2, "Set-Subsumption": "off", "selection": "Roulette"}
    assert parse_settings(DECLARED, given) == {
        "learning_rate": 0.1,
        "breed_interval": 50,
        "population": 1000,
        "tolerance": 2.0,
        "set_subsumption": False,
        "selection": "roulette",
    }


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("mutaton", 1, "did you mean 'mutation'"),
        ("mutation", "nan", "a number from 0 to 1"),
        ("population", 2.5, "a whole number from 1 to 200,000"),
        ("covering", "maybe", "on or off"),
        ("selection", "best", "tournament or roulette"),
    ],
)
def test_a_bad_setting_is_named(name, value, message):
    with pytest.raises(InputError, match=message):
        parse_settings(DECLARED, {name: value})
