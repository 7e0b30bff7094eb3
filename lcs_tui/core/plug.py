"""Learners are compiled against one kind of world, the plug, so that no pair of the two needs compiling."""

from typing import NamedTuple, Protocol

import numpy as np

from lcs_tui.core.compiled import compiled, for_any_state
from lcs_tui.core.port import Port
from lcs_tui.core.random import Random
from lcs_tui.core.records import Array

WORDS = 1024
"""Room for a state of about a hundred arrays."""


class WorldState(Protocol):
    def start(self, random: Random, case: int) -> None:
        """Sets up a trial: any one in training, else the numbered case of the exam."""

    def sense(self, port: Port) -> None:
        """Writes the situation, and the legal actions if they change. At least one must be legal."""

    def act(self, port: Port, random: Random) -> None:
        """Carries out the port's action and fills in its other signals."""


class Plug(NamedTuple):
    memory: Array
    """The addresses of the world's three methods, and then of its arrays."""

    def start(self, random: Random, case: int) -> None:
        call_start(self.memory, random, case)

    def sense(self, port: Port) -> None:
        call_sense(self.memory, port)

    def act(self, port: Port, random: Random) -> None:
        call_act(self.memory, port, random)


def plug_in(world: WorldState) -> Plug:
    """The caller must keep `world` for as long as it uses the plug."""
    plug = Plug(np.zeros(WORDS, np.int64))
    _wire(world, plug.memory)
    return plug


@for_any_state
def _wire(world: WorldState, memory: Array) -> None:
    store_addresses(world, memory)


# core.jit supplies the machine code of these four.


@compiled
def store_addresses(world: WorldState, memory: Array) -> None: ...


@compiled
def call_start(memory: Array, random: Random, case: int) -> None: ...


@compiled
def call_sense(memory: Array, port: Port) -> None: ...


@compiled
def call_act(memory: Array, port: Port, random: Random) -> None: ...
