"""Which board each system reads and which it posts to, from the `[network.wiring]` table of a world file."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lcs_tui.core.bits import words_for
from lcs_tui.core.errors import InputError, place, quote, unknown
from lcs_tui.core.world import Interface

DETECTORS, EFFECTORS = "detectors", "effectors"
MOST_SYSTEMS = 64
_NAME = r"[a-z][a-z0-9_]{0,15}"
_STRETCH = re.compile(rf"({_NAME})(?: ([0-9]{{1,6}})(?: ?- ?([0-9]{{1,6}}))?)?")


class System(NamedTuple):
    name: str
    reads: tuple[str, ...]
    posts: str
    inputs: list[int]
    """Places in one long string: the situation, and then each system's posting in turn."""


def posting_bits(world: Interface) -> int:
    """Every system has as many things to say as the world has actions."""
    return max((world.actions - 1).bit_length(), 1)


def _stretch(text: str, boards: Mapping[str, list[int]]) -> tuple[str, list[int]]:
    if not (written := _STRETCH.fullmatch(text)):
        raise InputError(f"{quote(text)} is not a board with or without positions, such as {DETECTORS} 1-3")
    name, first, last = written.groups()
    if name not in boards:
        raise unknown("board (only those posted to further up can be read)", name, boards)
    start, stop = (int(first), int(last or first)) if first else (1, len(boards[name]))
    if not 1 <= start <= stop <= len(boards[name]):
        raise InputError(f"{quote(text)} is not within the positions 1-{len(boards[name])} of that board")
    return name, boards[name][start - 1 : stop]


def read_wiring(table: object, world: Interface) -> list[System]:
    if not isinstance(table, dict) or not 1 <= len(table) <= MOST_SYSTEMS:
        raise InputError(f"wiring must be a table of 1 to {MOST_SYSTEMS} systems")
    boards, width = {DETECTORS: list(range(world.bits))}, posting_bits(world)
    most = 64 * words_for(world.bits)  # a reading must fit where the situation does
    systems: list[System] = []
    for number, (name, text) in enumerate(table.items()):
        with place(f"wiring of {quote(name)}"):
            if not re.fullmatch(_NAME, name) or name in ("if", "then", "anything"):
                raise InputError("a system's name is one short word in lower case")
            reads, arrow, posts = (part.strip() for part in " ".join(str(text).casefold().split()).partition("->"))
            if not arrow or not re.fullmatch(_NAME, posts) or posts in ("then", "protected"):
                raise InputError(f"write what it reads and the one board that it posts to: {DETECTORS} 1-3 -> middle")
            stretches = [_stretch(each.strip(), boards) for each in reads.split(",")[: most + 1]]
            system = System(name, tuple(dict(stretches)), posts, [at for _, places in stretches for at in places])
            if len(system.inputs) > most:
                raise InputError(f"a system can read at most {most:,} positions")
            if (posts == EFFECTORS) != (number == len(table) - 1):
                raise InputError(f"the last system, and no other, posts to the {EFFECTORS}")
            if posts == DETECTORS or any(posts in each.reads for each in (*systems, system)):
                raise InputError(f"{posts} has been read by then, so nothing more can be posted there")
        start = world.bits + number * width
        boards.setdefault(posts, []).extend(range(start, start + width))
        systems.append(system)
    return systems
