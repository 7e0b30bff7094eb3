import pytest

from lcs_tui import Breakpoint, Experiment
from lcs_tui.experiment.explain.inspection import rule_lines


def test_why_leads_from_the_effector_back_to_the_detectors():
    experiment = Experiment.open("frog", settings={"fitness": "strength"})
    experiment.train(until=Breakpoint("fires", rule=9))
    experiment.train(cycles=1)
    why = experiment.why()
    chain = [
        "the action was flee",
        "rule 9  danger → flee",
        "× specificity",
        "read danger, paid",
        "rule 4  looming → post danger",
        "from the detectors",
    ]
    places = [why.index(link) for link in chain]
    assert places == sorted(places)


def test_why_lists_the_losers_with_their_bids():
    experiment = Experiment.open("door", preset="blackboard")
    experiment.add_rule("in:00 -> approach strength=300")
    experiment.add_rule("in:00 -> open strength=200")
    experiment.train(cycles=1)
    assert (
        "rule 2  far, shut → open  bid 20 = 0.1 × strength 200 × specificity 1"
        in experiment.why().split("Lost the auction")[1]
    )


def test_the_probe_shows_the_votes_behind_each_prediction():
    experiment = Experiment.open("mux-6", preset="blackboard")
    for rule in ("00#### -> 1 prediction=800 fitness=0.75", "0##### -> 1 prediction=400 fitness=0.25", "1##### -> 0"):
        experiment.add_rule(rule)
    probe = experiment.probe("001111")
    assert "would answer 1" in probe
    assert "1 predicts 700" in probe
    assert "predicts 400 × fitness 0.25 (25% of the vote)" in probe
    assert "rule 3" not in probe


def test_predict_waits_for_internal_messages_and_ignores_order():
    frog = Experiment.open("frog")
    situations = ["looming, nothing, nowhere, far", "calm, fly, left, far", "calm, wasp, ahead, near", "010111"]
    assert frog.predict(situations) == ["flee", "turn left", "wander", "snap"]
    blank = Experiment.open("maze4")
    assert len(set(blank.predict(["0" * 16] * 20))) == 1


def test_the_inspector_marks_the_positions_that_fail():
    experiment = Experiment.open("mux-6")
    now = experiment.learner.narrator.situation(experiment.machine.run)
    rule = experiment.add_rule(f"{now[:4]}{1 - int(now[4])}# -> 0")
    lines = [str(line) for line in rule_lines(experiment.timeline, rule)]
    assert lines[lines.index(f"is given  {now}") + 1] == " " * 14 + "^ "


def test_a_pedigree_marks_just_the_crossover_and_the_mutations():
    experiment, checked = Experiment.open("mux-11", settings={"mutation": 0.2}), 0
    experiment.train(500)
    for _ in range(40):
        experiment.train(until=Breakpoint("born"))
        for born in (event for event in experiment.timeline.now()[1].all() if event.kind == "bred"):
            if born.rule in [rule.id for rule in experiment.rules()]:
                lines = [str(line) for line in rule_lines(experiment.timeline, born.rule)]
                at = next(place for place, line in enumerate(lines) if line.startswith("this rule"))
                mother, father, child, marks = (line[10:] for line in lines[at - 2 : at + 2])
                if lines[at - 1].startswith("parent"):
                    mother = father
                marks = marks if lines[at + 1].startswith(" ") else " " * 11
                assert all(
                    c == {" ": m, "─": f, "^": c}[mark]
                    for m, f, c, mark in zip(mother, father, child, marks, strict=True)
                )
                assert marks.count("^") + any("action mutated" in line for line in lines) == born["mutations"]
                checked += 1
    assert checked > 20


def test_a_creatures_pedigree_is_in_letters_and_tells_inheritance_from_mutation():
    experiment = Experiment.open("echo", settings={"mutation": 0})
    experiment.train(cycles=400)
    pages = ["\n".join(map(str, rule_lines(experiment.timeline, rule.id))) for rule in experiment.rules()]
    alone = [page for page in pages if "\nparent rule" in page]
    assert any("\n          ────────\n" in page for page in pages)
    assert not any("^" in page.replace("^ mutated", "") for page in pages)
    assert alone
    assert not any("father" in page or "─" in page for page in alone)
    assert any("this rule ggg#####" in page for page in pages)
    assert not any("→ nothing" in page for page in pages)


def test_every_ledger_adds_up(pair):
    experiment = Experiment.open(*pair, seed=4)
    experiment.train(cycles=1500)
    worth = experiment.learner.columns[0].name
    for rule in sorted(experiment.rules(), key=lambda rule: -rule[worth])[:4]:
        ledger = experiment.ledger(rule.id)
        assert ledger.opening + sum(item.total for item in ledger.items) == pytest.approx(rule[worth])
        assert ledger.course[-1][1] == pytest.approx(rule[worth])


def test_what_one_rule_paid_the_other_earned():
    experiment = Experiment.open("frog")
    experiment.train(3)
    (paid,) = (item for item in experiment.ledger(9).items if (item.kind, item.other) == ("paid", 4))
    (earned,) = (item for item in experiment.ledger(4).items if (item.kind, item.other) == ("earned", 9))
    assert paid.times == earned.times > 0
    assert -paid.total == pytest.approx(earned.total)
