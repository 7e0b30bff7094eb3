"""One run of xcsf on a multiplexer, in a process of its own. Prints trials and CPU seconds to solve as JSON.

xcsf is GPL, so only this benchmark calls it. Scoring is not timed.
"""

import json
import sys
import time

import numpy as np
import xcsf

CHECK_EVERY = 500


def answers(inputs: np.ndarray, address: int) -> np.ndarray:
    named = (inputs[:, :address] @ (1 << np.arange(address)[::-1])).astype(int)
    return inputs[np.arange(len(inputs)), address + named].astype(int)


def solve(bits: int, seed: int, set_subsumption: bool, cap: int) -> dict:
    address = (bits - 1).bit_length() - 1
    model = xcsf.XCS(
        x_dim=bits,
        y_dim=1,
        n_actions=2,
        omp_num_threads=1,
        random_state=seed,
        pop_init=False,
        pop_size={6: 400, 11: 800, 20: 2000}[bits],
        e0=0.01,
        alpha=0.1,
        nu=5,
        beta=0.2,
        delta=0.1,
        theta_del=20,
        theta_sub=20,
        set_subsumption=set_subsumption,
        ea={
            "select_type": "tournament",
            "select_size": 0.4,
            "theta_ea": 25,
            "lambda": 2,
            "p_crossover": 0.8,
            "subsumption": True,
        },
        action={"type": "integer"},
        condition={"type": "ternary", "args": {"bits": 1, "p_dontcare": 0.5 if bits == 20 else 0.33}},
        prediction={"type": "constant"},
    )
    random = np.random.default_rng(seed)
    if bits < 20:
        exam = (np.arange(2**bits)[:, None] >> np.arange(bits) & 1).astype(float)
    else:
        exam = random.integers(0, 2, (100_000, bits)).astype(float)
    right, seconds = answers(exam, address), 0.0
    for trials in range(CHECK_EVERY, cap + 1, CHECK_EVERY):
        inputs, actions = random.integers(0, 2, (CHECK_EVERY, bits)).astype(float), random.integers(0, 2, CHECK_EVERY)
        batch = list(
            zip(inputs, actions.tolist(), (actions == answers(inputs, address)).astype(float).tolist(), strict=True)
        )
        started = time.process_time()
        for situation, action, reward in batch:
            model.fit(situation, action, reward)
        seconds += time.process_time() - started
        stages = (
            slice(0, 256),
            slice(256, 4096),
            *(slice(start, start + 8192) for start in range(4096, len(exam), 8192)),
        )
        if all((model.predict(exam[part]).argmax(axis=1) == right[part]).all() for part in stages if len(exam[part])):
            return {"trials": trials, "seconds": seconds, "solved": True}
    return {"trials": cap, "seconds": seconds, "solved": False}


if __name__ == "__main__":
    print(json.dumps(solve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "on", int(sys.argv[4]))))
