from pathlib import Path

from textual import events

from lcs_tui import Experiment
from lcs_tui.experiment.history import autosave
from lcs_tui.ui.commands import COMMANDS


async def test_every_pane_draws_and_watching_changes_nothing(explore, pair):
    async with explore(*pair, size=(80, 24)) as user:
        world = user.experiment.world
        await user.sees("Rules", "Bulletin board", world.title, world.graph_title, "cycle 0", "paused")
        await user.rush("n", "n", "down", "v", "g", "c", "space")
        await user.sees("running")
        while user.experiment.cycles < 5:
            await user.rush("plus")
            await user.pilot.pause(0.05)
        await user.rush("space")
        await user.sees("paused")
        watched = user.experiment
    headless = Experiment.open(*pair)
    headless.train(cycles=watched.cycles)
    assert watched.cycles > 1
    assert watched.state_hash() == headless.state_hash()


async def test_a_lecturer_builds_a_blackboard_example(explore):
    async with explore("door") as user:
        await user.press("s", "space", "space", "space")
        await user.sees("For worked examples")
        await user.press("enter")
        for condition, action in [('"bell"', "post go"), ("go", "approach"), ("did approach", "open")]:
            await user.press("a")
            await user.type(condition)
            await user.sees("It does not match now")
            await user.press("enter")
            await user.type(action)
            await user.press("enter")
        await user.press("m")
        await user.type("bell")
        await user.press("enter")
        await user.sees("Rules 3", "You posted bell.")
        await user.press("n", "n")
        await user.sees("[MATCH]", "Rule 1 matches the board", "→ rule 1")
        await user.press("n")
        await user.sees("Rule 1 bids 100 = 0.1 × strength 1,000 × specificity 1, and wins.", "★")
        await user.press("c", "c", "c")
        await user.sees("It opens the door", "Rules 3")
        await user.press("w")
        await user.sees("rule 3  did approach → open", "paid 100 to rule 2", "read bell from you")


async def test_the_form_checks_as_you_type_and_keeps_a_mistake(explore):
    async with explore("frog", size=(80, 24)) as user:
        await user.press("e")
        await user.type("fly, lfet")
        await user.sees("did you mean 'left'?")
        await user.press("enter")
        await user.sees("Edit rule 1", "fly, lfet")
        await user.type("anything")
        await user.sees("It matches now")
        await user.press("enter")
        await user.sees("You edited rule 1.")
        assert (user.experiment.rule(1).words, user.experiment.rule(1).origin) == ("anything -> post fly-left", "typed")
        await user.press("b")
        await user.sees("Back before you edited rule 1")
        await user.press("u", "n")
        assert user.experiment.rule(1).origin == "given"


async def test_deleting_a_rule_changes_the_score_and_can_be_undone(explore):
    async with explore("frog") as user:
        await user.sees("✓ solved", "all given")
        await user.press("end", "d")
        await user.sees("Rules 9", "▲")
        assert not user.experiment.solved()
        await user.press("u")
        await user.sees("Rules 10", "✓ solved")
        await user.press("home", "p")
        await user.sees("You protected rule 1.")
        await user.press("D")
        await user.sees("Rules 1 ")


async def test_sorting_filtering_and_words(explore):
    async with explore("frog") as user:
        await user.press("slash")
        await user.type("safe id>5")
        await user.press("enter")
        await user.sees("Rules 4 of 10")
        await user.press("escape", "greater_than_sign", "R")
        await user.sees("Rules 10", "id▾")
        assert user.screen.index("snap") < user.screen.index("flee")
        await user.press("v")
        await user.sees("in:1#####")


async def test_why_leads_to_the_inspector(explore):
    async with explore("frog") as user:
        await user.press("k", "enter")
        await user.type("9")
        await user.press("enter")
        await user.sees("Stopped: rule 9 fires.", "[BID]", "paused")
        await user.press("c", "w", "enter")
        await user.sees("Rule 9", "given at the start", "Ledger", "paid to rule 4")
        await user.press("escape", "escape", "x")
        await user.type("calm, fly, left, far")
        await user.press("enter")
        await user.sees("would answer turn left")


async def test_a_chosen_rule_lights_its_squares(explore, write):
    async with explore("maze4", rules=write("r.rules", "N food -> N\nE food -> E")) as user:
        await user.press("down")
        await user.sees("◇")
        assert user.explorer.dashboard.snapshot.lit.tolist() == [[1, 5]]


async def test_strength_is_seen_flowing_back_through_the_door(explore, write):
    rules = write("r.rules", "in:00 -> approach\nin:10 -> open\nin:11 -> walk")
    async with explore("door", rules=rules, preset="blackboard", settings={"detector_pay": "actors"}) as user:
        await user.press("f", "f", "f")
        await user.sees("strength, pass by pass", "trial 3")
        rows = [line.split("┃")[-1].split("│")[-2].split() for line in user.screen.splitlines()[8:11]]
        assert [[cell for cell in row if cell[0].isdigit()] for row in rows] == [
            ["3", "1,009", "1,252", "3,439"],
            ["2", "1,000", "1,090", "2,710"],
            ["1", "1,000", "1,000", "1,900"],
        ]


async def test_the_graph_jumps_back_and_shows_a_ghost(explore):
    async with explore("door") as user:
        await user.press(*"fffff", "shift+tab", "left", "left")
        await user.sees("enter: go to trial 3")
        await user.press("enter")
        await user.sees("trial 3 ")
        await user.press("D")
        await user.sees("━ before", "▲ you")


async def test_leaving_a_run_keeps_it_and_the_next_start_offers_it(explore):
    async with explore("door") as user:
        await user.press("f", "l", "down", "enter")
        await user.sees("xcs", "cycle 0", "is kept")
        await user.press("f", "f", "r", "enter")
        await user.sees("cycle 0")
        await user.press("o", "down", "enter")
        await user.sees("Pond")
        await user.press("c", "c", "c")
        left = user.experiment.state_hash()
        await user.pilot.press("q")
    assert len(autosave.list_saves(autosave.folder())) == 3
    async with explore("door", offer_resume=True) as user:
        await user.press("enter")
        await user.sees("Pond", "cycle 3")
        assert user.experiment.state_hash() == left


async def test_a_run_that_cannot_be_autosaved_is_not_dropped(explore, write):
    write("autosaves", "a file in the way")
    async with explore("door") as user:
        await user.press("c", "q")
        await user.sees("could not be autosaved")
        await user.press("enter")
        await user.sees("cycle 1", "paused")
        user.explorer.engine.discarded = True


async def test_saving_asks_before_replacing_and_exports_work(explore, write):
    theirs = write("door-holland.lcs", "someone's work")
    async with explore("door") as user:
        await user.press("f", "ctrl+s", "enter")
        await user.sees("exists; press enter again")
        assert theirs.read_text() == "someone's work"
        await user.press("enter")
        await user.sees("Wrote")
        assert Experiment.open(theirs).trials == 1
        for downs in range(4):
            await user.press("E", *["down"] * downs, "enter", "enter")
    assert "<svg" in Path("door-holland.svg").read_text(encoding="utf-8")
    assert Path("door-holland-curve.csv").read_text().startswith("trial,")
    assert Path("door-holland-rules.csv").read_text().startswith("id,")
    assert Experiment.open("door", rules="door-holland.rules").rules()


async def test_users_text_is_never_markup(explore, write):
    async with explore(write("[b]x[#101].maze", "OOOO\nO.FO\nOOOO")) as user:
        await user.sees("Maze · [b]x[#101]")
        await user.press("slash")
        await user.type("[/x]")
        await user.press("enter", "a")
        await user.type("[/x]")
        await user.sees("'[/x]'")
        await user.press("escape", "o", "end", "enter")
        await user.type("[/x]")
        await user.press("enter")
        await user.sees("Unknown world '[/x]'")


async def test_every_command_is_in_the_help_and_the_palette(explore):
    async with explore("door", size=(140, 130)) as user:
        await user.press("question_mark")
        await user.sees(*(command.title for command in COMMANDS), "A cycle of holland")
        await user.press("escape", "ctrl+p")
        await user.type("Next cycle")
        await user.sees("Next cycle")
        await user.pilot.pause(0.5)
        await user.press("enter")
        await user.sees("cycle 1")


async def test_keys_typed_in_a_burst_go_where_the_key_before_led(explore):
    async with explore("frog") as user:
        for key in [*"adanger", "tab", *"hop", "enter", "slash", *"flee", "enter"]:
            user.app.post_message(events.Key(key, {"slash": "/"}.get(key, key if len(key) == 1 else None)))
        await user.sees("Rules 1 of 11")
        assert (user.experiment.rule(11).words, user.experiment.cycles) == ("danger -> hop", 0)


async def test_undoing_an_old_change_keeps_the_run_since_then(explore):
    async with explore("frog") as user:
        await user.press("d")
        await user.explorer.engine.ask(lambda experiment: experiment.train(50))
        await user.press("u")
        await user.sees("Rules 10", "cycle 0")
    assert {Experiment.open(each.path).trials for each in autosave.list_saves(autosave.folder())} >= {50}


async def test_a_teacher_grades_hints_undoes_and_hands_back(explore):
    async with explore("match-8", size=(80, 24)) as user:
        await user.press("t")
        await user.sees("Teacher · grading each action", "What is your grade?")
        await user.press("7", "5", "enter")
        await user.sees("last 75", "rule 1 +", "1 given")
        await user.press("2", "0", "0", "enter")
        await user.sees("from 0 to 100, not '200'", "1 given")
        await user.press("i", "u", "comma", "T")
        await user.type("11001010")
        await user.press("enter", "h")
        await user.type("11001010")
        await user.press("enter", *["enter"] * 6)
        await user.sees("enter gives 100", "✓ solved", "7 given")
        await user.press("P")
        await user.sees("Practised", "7 given")
        await user.press("t")
        await user.sees("You handed back to the world.", "secret")
        assert "Teacher" not in user.screen


async def test_a_whole_trial_is_watched_and_then_graded(explore):
    async with explore("door") as user:
        await user.press("t", "down", "enter")
        await user.sees("grading each trial", "What is your grade?", "paused")
        await user.press("y")
        await user.sees("last 100", "trial 2")


async def test_pasted_control_characters_and_impossible_names_do_no_harm(explore):
    async with explore("door") as user:
        await user.press("ctrl+s")
        user.app.post_message(events.Paste("a\0\x1b[2Jb"))
        await user.sees("a��[2Jb")
        await user.type("x" * 300)
        await user.press("enter")
        await user.sees("x.lcs: ")  # and the reason, in the system's own words
        await user.press("escape", "O", "end", "enter", "tab", "a", "asterisk")
        await user.type("x" * 300)
        await user.press("enter")
        await user.sees("File name too long")


async def test_a_command_that_is_refused_says_why(explore):
    async with explore("mux-6") as user:
        await user.press("t", "C")
        await user.sees("Compaction needs the world's score")
        await user.press("y")
        await user.sees("last 100")


async def test_a_list_with_no_room_can_be_paged(explore):
    async with explore("door") as user:
        await user.pilot.resize_terminal(1, 1)
        await user.press("l", "pagedown", "escape")
        await user.pilot.resize_terminal(80, 24)
        await user.sees("cycle 0")


async def test_a_burst_of_clicks_closes_a_dialog_once(explore):
    async with explore("door") as user:
        await user.press("o", "ctrl+p")
        await user.sees("Theme")
        for kind in [events.MouseDown, events.MouseUp] * 3:
            user.app.post_message(kind(None, 0, 44, 0, 0, 1, False, False, False))
        await user.settle()
        await user.press("escape", "c")
        await user.sees("cycle 1")


async def test_a_teacher_shows_moves_by_key_click_and_list(explore):
    async with explore("maze4") as user:
        await user.press("t", "enter")
        await user.sees("problem  N ", "its move:", "trying something new", "steps to food")
        await user.press("i", "i", "i")
        await user.sees("3 zeros in a row")
        await user.press("up")
        await user.sees("4 given", "fits     grade 4")
        await user.press("h", "home", "down", "enter")
        await user.sees("5 given")
        pane = user.explorer.dashboard.world
        row, column = user.explorer.dashboard.snapshot.picture.focus
        await user.pilot.click(pane, (1 + pane._indent + 2 * pane._scale * (column - 1), 1 + pane._scale * row))
        await user.sees("6 given")
        await user.settle()
        shown = [question.answer for question, grade in user.experiment.teaching.examples(9) if grade == 100]
        assert shown == ["W", "NE", "N"]
