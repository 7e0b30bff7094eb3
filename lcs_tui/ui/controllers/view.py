"""How the user looks at the run: the rule table's order and filter, words or bits, and overlays."""

from dataclasses import dataclass, replace

from lcs_tui.core.population import ORIGINS
from lcs_tui.ui.dashboard import Dashboard
from lcs_tui.ui.dialogs import Dialogs
from lcs_tui.ui.engine import Engine
from lcs_tui.ui.mode import Paused, Training
from lcs_tui.ui.snapshot.listing import Order, list_rules, sort_keys
from lcs_tui.ui.snapshot.overlays import OVERLAYS, available

FILTER_NOTE = (
    "Text in a rule; a mark (winning, matched, parent, new, dying, protected); "
    "a verdict (optimal, overlapping, specific, overgeneral); "
    f"an origin ({', '.join(ORIGINS)}); "
    "or a comparison such as id>20. All terms must hold."
)


@dataclass
class ViewController:
    engine: Engine
    dialogs: Dialogs
    dashboard: Dashboard

    @property
    def _order(self) -> Order:
        return self.engine.view.order

    def _arrange(self, order: Order) -> None:
        self.engine.look(order=order)
        self.dashboard.table.order = order
        self.dashboard.table.pin(None)

    def sort_by(self, key: str) -> None:
        self._arrange(replace(self._order, key=key, reverse=self._order.key == key and not self._order.reverse))

    def sort(self, step: int) -> None:
        keys = sort_keys(self.engine.setup.learner)
        self._arrange(replace(self._order, key=keys[(keys.index(self._order.key) + step) % len(keys)], reverse=False))

    def reverse(self) -> None:
        self._arrange(replace(self._order, reverse=not self._order.reverse))

    def words(self) -> None:
        self.engine.look(words=not self.engine.view.words)

    async def filter(self) -> None:
        async def check(text: str) -> str:
            order = replace(before, filter=" ".join(text.split()))
            listing = await self.engine.ask(lambda experiment: list_rules(experiment.timeline, order, words, False))
            self._arrange(order)
            return f"{len(listing.rules):,} of {listing.total:,} rules."

        before, words = self._order, self.engine.view.words
        if await self.dialogs.prompt("Filter the rules", FILTER_NOTE, check, value=before.filter) is None:
            self._arrange(before)

    async def overlay(self) -> None:
        names = await self.engine.ask(available)
        if not names:
            self.dialogs.tell("this world has no overlays; mazes, paths and ponds do")
            return
        ring, now = ["", *names], self.engine.view.overlay
        chosen = ring[(ring.index(now) + 1) % len(ring)] if now in ring else ""
        self.engine.look(overlay=chosen)
        self.dialogs.tell(f"{chosen}: {OVERLAYS[chosen].about}" if chosen else "no overlay")

    def escape(self) -> None:
        """Leaves whatever the user is in: a long job, training, the zoom, a filter, the chosen rule."""
        if self.engine.cancel():
            return
        if isinstance(self.engine.mode, Training):
            self.engine.switch(Paused())
        elif self.dashboard.zoomed:
            self.dashboard.zoom()
        else:
            self._arrange(replace(self._order, filter=""))
