import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from lcs_tui import Experiment
from lcs_tui.cli.commands import lcs
from lcs_tui.core.errors import InputError
from lcs_tui.experiment.analysis.genealogy import Genealogy
from lcs_tui.experiment.explain.ledger import draw_up
from lcs_tui.experiment.explain.narration import draw_world
from lcs_tui.ui.views import VIEWS, Viewer, Window
from lcs_tui.ui.views.view import Scene
from lcs_tui.ui.widgets.sprites import SPRITES, sprite


def page(run, view, size=(81, 16), cursor=None, viewer=None, **how):
    viewer = viewer or Viewer(run.timeline)
    viewer.windows = [Window(view, *size)]
    words = run.world.interface.in_words
    return viewer.settled(Scene(run.timeline, *run.timeline.now(), words, cursor, bool(cursor), **how))[view]


def text(*arguments, **options):
    return "\n".join(str(line).rstrip() for line in page(*arguments, **options).lines)


def number(written):
    return float(written.replace("−", "-").replace(",", "").replace("·", "0").replace("~", ""))


@pytest.fixture
def mux():
    run = Experiment.open("mux-6", "xcs", seed=2)
    run.train(600)
    return run


@pytest.mark.parametrize("preset", [None, "textbook"])
async def test_every_payment_of_the_frog_is_on_screen_and_adds_up_to_the_ledgers(explore, preset):
    async with explore("frog", preset=preset) as user:
        await user.sees("Flow", "Bulletin board")
        window = next(each for each in user.explorer.engine.windows if each.view == "flow")
        await user.press("c")
        await user.sees("message", "bids", "─▶", "no covering/breeding")
        assert "switched off" not in user.screen
    run, busiest = Experiment.open("frog", preset=preset), 0
    for cycle in range(120):
        ids = [rule.id for rule in run.rules()]
        books = {rule: draw_up(run.timeline, rule) for rule in ids if cycle % 50 == 9}
        before = {rule.id: rule.numbers["strength"] for rule in run.rules()}
        run.timeline.trace_cycle()
        events, shown = run.timeline.now()[0].events.all(), text(run, "flow", window[1:])
        moving = ("rewarded", "paid" if preset else "earned")
        payments = sorted(abs(each["change"]) for each in events if each.kind in moving)
        wires = sorted(abs(number(each)) for each in re.findall(r"◀━*([^━]+)━", shown))
        assert wires == pytest.approx(payments, rel=0.01, abs=0.001), shown
        accounts = shown.partition("accounts")[2]
        totals = {int(rule): number(total) for rule, total in re.findall(r"^rule (\d+) .* (\S+) +\S+$", accounts, re.M)}
        for rule in run.rules():
            gain = rule.numbers["strength"] - before[rule.id]
            assert totals.get(rule.id, 0) == pytest.approx(gain, rel=0.01, abs=0.001), shown
            if books:
                earlier, later = (
                    sum(item.total for item in each.items) for each in (books[rule.id], draw_up(run.timeline, rule.id))
                )
                assert later - earlier == pytest.approx(gain)
        busiest = max(busiest, len(payments))
    assert busiest >= 2


async def test_one_key_goes_round_the_views_and_a_closed_one_is_not_drawn(explore):
    async with explore("mux-6", "xcs", size=(80, 24)) as user:
        dashboard = user.explorer.dashboard
        await user.explorer.engine.ask(lambda run: run.train(300))
        state = user.experiment.state_hash()
        for name in [*VIEWS][1:]:
            await user.press("right_square_bracket")
            await user.sees(f"─ {VIEWS[name].title} ─")
            assert [*dashboard.snapshot.pages] == [name]
        await user.press("tab", "down", "down")
        assert dashboard.table.rule == dashboard.table.pinned == [*dashboard.snapshot.pages["verdicts"].places][1]
        await user.pilot.resize_terminal(200, 60)
        await user.sees("Verdicts", "Flow", "Hierarchy", "Crowd")
        assert user.experiment.state_hash() == state


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_follows_a_rewind_and_a_changed_past(mux, view):
    viewer, cursor = Viewer(mux.timeline), None
    for change in (lambda: None, lambda: mux.go_to_trial(300), mux.clear_rules, lambda: mux.train(50), mux.back):
        change()
        cursor = max((rule.id for rule in mux.rules()), default=None)
        kept, fresh = (re.sub("[ ─]", "", text(mux, view, cursor=cursor, viewer=each)) for each in (viewer, None))
        assert kept == fresh


def test_at_speed_a_key_does_not_wait_for_a_page(mux):
    viewer = Viewer(mux.timeline)
    before = page(mux, "map", viewer=viewer, hurried=True)
    mux.train(500)
    viewer.awaited, scene = True, Scene(mux.timeline, *mux.timeline.now(), False, None, hurried=True)
    assert viewer.pages(scene)["map"] is before
    assert page(mux, "map", viewer=viewer).lines != before.lines


def test_chains_lead_from_the_reward_to_the_rules_that_set_the_stage():
    run = Experiment.open("frog", preset="textbook")
    run.train(2)
    shown = text(run, "chains")
    depth = {
        then: shown.split(f"→ {then}")[0].rsplit("\n")[-1].index("▶") for then in ("snap", "hop", "post fly-ahead")
    }
    assert depth["snap"] < depth["hop"] < depth["post fly-ahead"], shown


def test_the_map_marks_errors_gaps_and_what_a_rule_covers():
    run = Experiment.open("mux-6", "xcs")
    rule = run.add_rule("00#### -> 1")
    drawn = page(run, "map", (200, 40), cursor=rule)
    shown = "".join(map(str, drawn.lines))
    assert "✗ 8 wrong" in drawn.note
    assert shown.count("·") == 2 * 64 - 16
    assert (
        sum(
            span.role.startswith("winning") and span.text.strip().startswith("00")
            for line in drawn.lines
            for span in line.spans
        )
        == 16
    )


def test_exceptions_stand_under_the_nearest_default():
    run = Experiment.open("mux-6", "xcs")
    for rule in ("###### -> 0", "00#### -> 1", "000### -> 0", "11#### -> 0"):
        run.add_rule(rule)
    rows = [row[3:].split("→")[0].rstrip() for row in text(run, "hierarchy").splitlines()]
    assert rows == ["######", "╰ 00####", "  ╰ 000###", "11####"]


def test_families_are_those_of_a_plain_record_of_births():
    run, founders = Experiment.open("mux-6", "xcs", seed=2), {}
    while run.trials < 400:
        for event in run.step():
            if event.kind in ("covered", "bred"):
                founders[event.rule] = founders[event.other] if event.kind == "bred" else event.rule
    copies = Counter()
    for rule in run.rules():
        copies[founders[rule.id]] += rule.numbers["numerosity"]
    record = Genealogy(run.timeline)
    record.catch_up()
    _, families, shares = record.census(run.machine.population.rules[:], run.cycles)
    assert len(copies) < len(run.rules())
    assert dict(zip(record.lives["id"][families], shares * copies.total(), strict=True)) == pytest.approx(copies)


def test_the_crowd_puts_general_rules_right_and_fit_ones_high(mux):
    places, rules = page(mux, "crowd").places, mux.rules()
    x, y = np.transpose([places[rule.id] for rule in rules])
    assert np.corrcoef(x, [rule.condition.count("#") for rule in rules])[0, 1] > 0.95
    assert np.corrcoef(y, [rule.numbers["fitness"] for rule in rules])[0, 1] < -0.95


async def test_j_runs_on_to_a_later_trial(explore):
    async with explore("mux-6", "xcs", size=(80, 24)) as user:
        await user.press("j")
        await user.type("250")
        await user.press("enter")
        await user.sees("trial 250  cycle 250  paused")


async def test_breeding_marks_the_parents_and_shows_the_crossover(explore):
    def breed(run):
        run.train(100)
        while not any(each.kind == "bred" for each in run.step()):
            pass

    async with explore("mux-6", "xcs", size=(80, 24)) as user:
        await user.explorer.engine.ask(breed)
        await user.sees("Crossover", "mother", "father", "child", "♥")
        await user.press("n")
        await user.sees("Bulletin board")


def test_an_exploring_move_says_so_where_it_is_wrong():
    run, said = Experiment.open("mux-6", "xcs"), Counter()
    run.train(5000)
    for _ in range(200):
        if any(event.kind == "acted" and not event["reward"] for event in run.step()):
            picture = draw_world(run.timeline, run.timeline.now()[0], run.machine.state.world)
            said[run.explain().startswith("Exploring"), "✗ wrong  exploring" in str(picture.lines[-1])] += 1
    assert [*said] == [(True, True)]


def test_a_sprite_fills_its_square():
    for glyph in SPRITES:
        assert sprite(glyph, 2) is None
        assert all([len(row) for row in sprite(glyph, scale)] == [2 * scale] * scale for scale in range(3, 8))


async def test_no_color_keeps_the_terminals_background(explore, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with explore("frog") as user:
        styles = {segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip}
        assert {(style.color.name, style.bgcolor.name) for style in styles if style} == {("default", "default")}


@pytest.mark.parametrize("shown", ["score,error,rules", "families"])
def test_a_figure_needs_no_font(shown):
    result = CliRunner().invoke(lcs, ["run", "mux-6", "--trials", "300", "--figure", "a.svg", "--show", shown])
    drawn = Path("a.svg").read_text(encoding="utf-8")
    assert result.exit_code == 0
    assert "<path" in drawn
    assert not re.search("<text|font-family|@font-face", drawn)
    assert ("rules ÷ 1" if "rules" in shown else "Families: mux-6") in drawn


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--figure a.png --show crowds", "did you mean"),
        ("--figure a.png --show map,score", "a figure of its own"),
        ("--figure a.png --show verdicts", "no verdicts view"),
        ("--figure a.gif", "must end in"),
        ("--figure mine.png", "will not be replaced"),
        ("--show map", "add --figure"),
    ],
)
def test_a_figure_is_refused_before_any_training(options, error):
    Path("mine.png").write_text("a photograph")
    failure = CliRunner().invoke(lcs, ["run", "frog", "--trials", "1000000000", *options.split()]).exception
    assert isinstance(failure, InputError)
    assert error in str(failure)


async def test_the_open_view_is_exported_alone(explore):
    async with explore("frog") as user:
        await user.press("c", "E", "end", "up", "enter")
        await user.sees("One view (board, flow")
        await user.press("enter")
        await user.sees("frog-holland-figure.svg")
        await user.type("flow.png")
        await user.press("enter")
        await user.sees("Wrote")
        assert Path("flow.png").read_bytes().startswith(b"\x89PNG")


async def test_a_land_has_only_the_views_that_mean_something_there(explore):
    async with explore("erl", settings={"learning": False, "evolution": False}) as user:
        await user.sees("Census · genes, by share", "watch it run")
        assert user.explorer.dashboard.snapshot.views == ["board", "crowd", "families"]
        assert "Flow" not in user.screen
        await user.explorer.engine.ask(lambda experiment: experiment.train(cycles=3000))
        await user.sees("None is left")
