"""The settings form, made from the declarations."""

from collections.abc import Awaitable, Callable, Iterable

from textual import events
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label

from lcs_tui.core.errors import InputError
from lcs_tui.core.settings import Setting, Value, parse_settings, show
from lcs_tui.experiment.setup import Setup
from lcs_tui.ui.screens.dialog import Dialog, Feedback


def _explain(setting: Setting) -> str:
    allowed = f"Space picks from: {', '.join(setting.options)}" if setting.options else f"It is {setting.allowed}"
    return f"{setting.help} {allowed}."


class SettingField(Input):
    """Space goes to the next of its `options`, if it has any."""

    options: tuple[str, ...] = ()

    def on_key(self, event: events.Key) -> None:
        if event.key == "space" and self.options:
            place = self.options.index(self.value) if self.value in self.options else -1
            self.value = self.options[(place + 1) % len(self.options)]
            event.prevent_default()
            event.stop()


class SettingsForm(Dialog[bool]):
    KEYS = "↑↓ move · space toggle · enter apply · esc cancel"
    BINDINGS = [Binding("up", "app.focus_previous", priority=True), Binding("down", "app.focus_next", priority=True)]
    AUTO_FOCUS = "#preset"

    def __init__(
        self, setup: Setup, values: dict[str, Value], apply: Callable[[dict[str, Value], str | None], Awaitable[object]]
    ) -> None:
        super().__init__(f"Settings of {setup.learner_name} in {setup.spec.name}")
        self._setup, self._values, self._apply = setup, values, apply

    def contents(self) -> Iterable[Widget]:
        presets = SettingField(id="preset", compact=True, placeholder="space to choose")
        presets.options = tuple(self._setup.presets)
        yield Horizontal(Label("preset"), presets, Label(" ".join(presets.options), classes="aside"), classes="field")
        with VerticalScroll(can_focus=False):
            for name, setting in self._setup.declared.items():
                field = SettingField(show(self._values[name]), id=name, compact=True)
                field.options = setting.options
                source = "suggested" if name in self._setup.suggested else "default"
                aside = Label(
                    Content(f"{setting.symbol:<8}{source} {show(self._setup.defaults[name])}"), classes="aside"
                )
                yield (row := Horizontal(Label(name), field, aside, classes="field"))
                row.tooltip = Content(_explain(setting))
        yield Feedback()

    def _describe(self, field: Input) -> None:
        feedback = self.query_one(Feedback)
        if field.id == "preset":
            preset = self._setup.presets.get(field.value)
            anew = preset and any(preset.values.get(key, value) != value for key, value in self._setup.fixed.items())
            usual = "A preset fills in the form."
            feedback.say(preset.about + " This starts a new run." * bool(anew) if preset else usual)
            return
        setting = self._setup.declared[str(field.id)]
        try:
            setting.parse(str(field.id), field.value)
            feedback.say(_explain(setting))
        except InputError as error:
            feedback.say(str(error), wrong=True)
        field.set_class(feedback.has_class("wrong"), "wrong")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Input):
            self._describe(event.widget)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input.id == "preset" and event.value in self._setup.presets:
            for name, value in self._setup.preset(event.value).items():
                self.query_one(f"#{name}", Input).value = show(value)
        if event.input.has_focus:
            self._describe(event.input)

    async def on_input_submitted(self) -> None:
        typed = {name: self.query_one(f"#{name}", Input).value for name in self._setup.declared}
        try:
            if (preset := self.query_one("#preset", Input).value) and preset not in self._setup.presets:
                self._setup.preset(preset)
            await self._apply(parse_settings(self._setup.declared, typed), preset or None)
            self.finish(True)
        except InputError as error:
            self.query_one(Feedback).say(str(error), wrong=True)
