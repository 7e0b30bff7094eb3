"""The bulletin board. A message is a two-bit tag, which says where it comes from or goes, and then its content."""

from typing import NamedTuple

import numpy as np

from lcs_tui.core.bits import copy, read_number, words_for
from lcs_tui.core.compiled import compiled
from lcs_tui.core.records import Array, Record, Table
from lcs_tui.core.state import require_within

TAG = 2
INTERNAL, EFFECTOR, DETECTOR = range(3)
MOST_MESSAGES = 60  # with the detectors' they must fit the bits of one word


class Note(Record):
    poster: int
    """The id of the rule that posted the message; 0 for the detectors or the user."""
    slot: int
    age: int
    """How many cycles it had been read in before this one."""
    overlaid: bool
    """A rule has laid a pattern over it, and the result takes its place."""


class Filled(Record):
    count: int


class Board(NamedTuple):
    filled: Filled
    notes: Table[Note]
    messages: Array


def new_board(width: int) -> Board:
    return Board(Filled.new(), Note.table(MOST_MESSAGES + 1), np.zeros((MOST_MESSAGES + 1, words_for(width)), np.int64))


def check_board(board: Board, most: int, slots: int) -> None:
    require_within(board.filled.count, 0, most + 1, "number of messages")
    require_within(board.notes["slot"], 0, slots, "poster of a message")
    require_within(board.notes["age"], 0, 2**62, "age of a message")
    require_within(board.messages[:, 0] & 3, 0, 3, "tag of a message")


@compiled
def tag_of(message: Array) -> int:
    return read_number(message, 0, TAG)


@compiled
def stays(board: Board, place: int, life: int) -> bool:
    """Whether the message at `place` is due to be read again in the next cycle."""
    note = board.notes[place]
    return place > 0 and note.age + 1 < life and not note.overlaid


@compiled
def pin(board: Board, message: Array, poster: int, slot: int, age: int) -> int:
    """Adds a message and returns its place."""
    place = board.filled.count
    copy(board.messages[place], message)
    note = board.notes[place]
    note.poster, note.slot, note.age, note.overlaid = poster, slot, age, False
    board.filled.count += 1
    return place
