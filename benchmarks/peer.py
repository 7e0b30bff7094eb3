"""One run of xcsf on a multiplexer or a maze: the trials and CPU seconds to solve.

xcsf is GPL, so only the benchmarks call it. Scoring is not timed.
"""

import time

import numpy as np
import xcsf

from lcs_tui.core.bits import unpack
from lcs_tui.formats.worldfiles import find_world

CHECKS_APART = 1.032
"""As our own curve's points are."""
EA = {"select_type": "tournament", "select_size": 0.4, "theta_ea": 25, "lambda": 2, "p_crossover": 0.8}
EA |= {"subsumption": True}
USUAL = {"e0": 0.01, "alpha": 0.1, "nu": 5, "beta": 0.2, "delta": 0.1, "theta_del": 20, "theta_sub": 20}
USUAL |= {"set_subsumption": False, "p_dontcare": 0.33, "pop_size": 800}


def new_model(bits, actions, seed, settings):
    settings = USUAL | settings
    ea = {name: settings.pop(name, usual) for name, usual in EA.items()}
    condition = {"type": "ternary", "args": {"bits": 1, "p_dontcare": settings.pop("p_dontcare")}}
    parts = {"ea": ea, "condition": condition, "action": {"type": "integer"}, "prediction": {"type": "constant"}}
    sizes = {"x_dim": bits, "y_dim": 1, "n_actions": actions}
    return xcsf.XCS(**sizes, omp_num_threads=1, random_state=seed, pop_init=False, **parts, **settings)


def greedy(model, situations):
    """With `cover` given, looking makes no rules."""
    return model.predict(situations, cover=np.zeros(1)).argmax(axis=1)


class Multiplexer:
    def __init__(self, bits, seed, settings):
        self.bits, self.random = bits, np.random.default_rng(seed)
        self.model = new_model(bits, 2, seed, settings)
        every = np.arange(2 ** min(bits, 16))[:, None] >> np.arange(bits) & 1
        self.exam = self.random.permutation(every if bits < 16 else self.random.integers(0, 2, (100_000, bits)))

    def answers(self, inputs):
        address = (self.bits - 1).bit_length() - 1
        return inputs[np.arange(len(inputs)), address + inputs[:, :address] @ (1 << np.arange(address)[::-1])]

    def train(self, trials):
        inputs, actions = self.random.integers(0, 2, (trials, self.bits)), self.random.integers(0, 2, trials)
        rewards = (actions == self.answers(inputs)).astype(float)
        batch, started = (
            list(zip(inputs.astype(float), actions.tolist(), rewards.tolist(), strict=True)),
            time.process_time(),
        )
        for situation, action, reward in batch:
            self.model.fit(situation, action, reward)
        return time.process_time() - started

    def solved(self):
        parts = np.split(self.exam, [cut for cut in 32 * 2 ** np.arange(12) if cut < len(self.exam)])
        return all((greedy(self.model, part.astype(float)) == self.answers(part)).all() for part in parts)


class Maze:
    def __init__(self, name, seed, settings):
        self.maze, self.random = find_world(name).world, np.random.default_rng(seed)
        self.views = list(unpack(self.maze.views, 16).astype(float))
        self.moves, self.food = self.maze.moves.tolist(), self.maze.food.tolist()
        self.model = new_model(16, 8, seed, {"gamma": 0.71, "p_explore": 0.9} | settings)

    def train(self, trials):
        model, starts, started = self.model, self.random.choice(self.maze.starts, trials).tolist(), time.process_time()
        for square in starts:
            model.init_trial()
            for _ in range(50):
                model.init_step()
                square = self.moves[square][model.decision(self.views[square], True)]
                model.update(float(self.food[square]), self.food[square])
                model.end_step()
                if self.food[square]:
                    break
            model.end_trial()
        return time.process_time() - started

    def solved(self):
        policy, squares, steps = greedy(self.model, np.array(self.views)), self.maze.starts, 0
        for _ in range(50):
            squares = squares[~self.maze.food[squares]]
            squares, steps = self.maze.moves[squares, policy[squares]], steps + len(squares)
        return self.maze.standard({}).is_met(steps / len(self.maze.starts))


def solve(world, seed, settings, patience):
    """Gives up after `patience` seconds."""
    run = Multiplexer(int(world[4:]), seed, settings) if world.startswith("mux") else Maze(world, seed, settings)
    trials, seconds = 0, 0.0
    while seconds < patience:
        more = max(int(trials * (CHECKS_APART - 1)), 1)
        trials, seconds = trials + more, seconds + run.train(more)
        if run.solved():
            return {"trials": trials, "seconds": seconds, "solved": True}
    return {"trials": trials, "seconds": seconds, "solved": False}
