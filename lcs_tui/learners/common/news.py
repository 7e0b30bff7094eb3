"""The narrator of a land's creatures. No action is theirs to explain, so it tells what they did to one another."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lcs_tui.core.events import BRED, Events
from lcs_tui.core.narrator import Fit, Moment, Narrator
from lcs_tui.core.notation import RuleSpec
from lcs_tui.core.records import Array
from lcs_tui.core.views import Insight, Line, Notice, Occupancy, line
from lcs_tui.learners.common.habitat import PERISHED
from lcs_tui.learners.common.narration import MOST_ROWS


class News(NamedTuple):
    rule: int | None
    told: str
    role: str


class HabitatNarrator(Narrator):
    @abstractmethod
    def survey(self, now: Moment) -> list[Notice]:
        """The rows at the top of the board, about the whole population."""

    @abstractmethod
    def stocks(self, now: Moment) -> Array:
        """The units of each resource that lie on each square."""

    def news(self, events: Events) -> list[News]:
        births = [News(each.rule, f"is born to rule {each.other}", "accent") for each in events.of(BRED).all()]
        return births + [
            News(each.rule, f"{'starves' if each['starved'] else 'dies'} aged {each['age']:,.0f}", "bad")
            for each in events.of(PERISHED).all()
        ]

    def headlines(self, events: Events) -> str:
        return "".join(f" Rule {rule} {told}." for rule, told, _ in self.news(events)[:2])

    def board(self, now: Moment, words: bool) -> list[Notice]:
        news = [Notice(f"rule {rule}", told, role=role) for rule, told, role in self.news(now.events)[:MOST_ROWS]]
        return self.survey(now) + [Notice("", "in this cycle")] * bool(news) + news

    def why(self, moments: Sequence[Moment], words: bool) -> list[Line]:
        lines = [line("Nothing is asked here."), line("This is what the creatures did, newest first.")]
        for moment in reversed(moments):
            for rule, told, role in self.news(moment.events)[:MOST_ROWS]:
                when = (f"cycle {moment.events.last().cycle:,}  ", "dim")
                lines.append(line(when, (f"rule {rule} ", "strong"), (told, role), rule=rule))
        return lines

    def fits(self, now: Moment, rule: RuleSpec) -> list[Fit]:
        """Its genes are for whatever it meets next."""
        return []

    def insight(self, now: Moment) -> Insight:
        squares = np.flatnonzero(now.state.occupants >= 0)
        creatures = now.state.population.rules[now.state.occupants[squares]]
        return Insight(occupancy=Occupancy(self.stocks(now), squares, creatures["action"], creatures["lineage"]))
