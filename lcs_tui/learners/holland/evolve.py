"""Whitney's system with its races switched on."""

from typing import Any

from lcs_tui.core.settings import Value
from lcs_tui.learners.holland.family import Whitney


class Evolve(Whitney):
    name = "evolve"
    about = "Whitney's evolve(): whole systems race in time trials, and the quickest breed their settings."
    effort = 150
    plays_games = False

    def defaults(self) -> dict[str, Value]:
        # With a short list of actions, a short streak comes by luck.
        lucky = not (self.interface.answer_bits or self.interface.delayed)
        return super().defaults() | {"generations": 30, "streak": 12 if lucky else 3}

    def graphs(self) -> dict[str, dict[str, str]]:
        return {"cycles to solve": {"field": "warning", "champion": "accent"}}

    def figures(self, state: Any) -> dict[str, float]:
        track = state.races.track
        return {"field": float(track.field), "champion": float(track.record)} if track.generation else {}
