"""How many grades `pupil` needs from a scripted teacher, whose secrets it never sees."""

import random
import sys
from collections.abc import Callable
from statistics import median

from lcs_tui import Experiment

FIRST_SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 101
SEEDS = range(FIRST_SEED, FIRST_SEED + 50)
GRADES, WATCHED = 60, 40


def bits(chance: random.Random) -> str:
    return format(chance.getrandbits(8), "08b")


def teach(
    experiment: Experiment, secret: str, chance: random.Random, slips: float = 0, hints: float = 0, step: float = 12.5
) -> bool:
    """One grade: the share of right bits, to the nearest `step`. True if the answer was right."""
    right = [given == wanted for given, wanted in zip(experiment.question().answer, secret, strict=True)]
    grade = chance.uniform(0, 100) if chance.random() < slips else round(12.5 * sum(right) / step) * step
    experiment.grade(grade, "".join("-+"[each] if chance.random() < hints else "." for each in right))
    return all(right)


def fixed_problem(seed: int, **manner: float) -> tuple[int, bool]:
    """The first right answer's number, and whether all answers from the 60th on are right."""
    chance, experiment = random.Random(seed), Experiment.open("match-8", seed=seed)
    experiment.teach()
    secret = bits(chance)
    right = [teach(experiment, secret, chance, **manner) for _ in range(GRADES + WATCHED)]
    return [*right, True].index(True) + 1, all(right[GRADES - 1 :])


def secret_rule(seed: int, **manner: float) -> bool:
    chance, experiment = random.Random(seed), Experiment.open("match-8", seed=seed)
    ways: list[Callable[[str], str]] = [lambda _: "0", lambda _: "1", lambda bit: bit, lambda bit: "10"[int(bit)]]
    rule = [chance.choice(ways) for _ in range(8)]
    answers = {
        (problem := format(number, "08b")): "".join(way(bit) for way, bit in zip(rule, problem, strict=True))
        for number in range(256)
    }
    experiment.teach()
    for _ in range(GRADES):
        experiment.pose(problem := bits(chance))
        teach(experiment, answers[problem], chance, **manner)
    return experiment.predict(answers) == list(answers.values())


if __name__ == "__main__":
    teachers = {
        "exact": {},
        "one grade in ten at random": {"slips": 0.1},
        "rounds to the nearest 20": {"step": 20},
        "marks each position with a chance of one half": {"hints": 0.5},
        "marks every position": {"hints": 1},
    }
    print(
        "| Teacher | First right answer, median | Worst | Right from the 60th on | Secret rule learnt |"
        "\n|---|---|---|---|---|"
    )
    for name, manner in teachers.items():
        firsts, stays = zip(*(fixed_problem(seed, **manner) for seed in SEEDS), strict=True)
        learnt = sum(secret_rule(seed, **manner) for seed in SEEDS)
        print(f"| {name} | {median(firsts):g} | {max(firsts)} | {sum(stays)} of 50 | {learnt} of 50 |", flush=True)
