"""A rule's five strings. Each is a ternary pattern of one word, read a whole symbol at a time.

A string is as long as its last symbol that is not a don't-care, so trailing don't-cares strip themselves.
"""

from lcs_tui.core.bits import count_bits
from lcs_tui.core.compiled import compiled
from lcs_tui.core.records import Array
from lcs_tui.core.symbols import BLANK, extent, prefix, symbol_at, with_symbol

PARTS = ("site", "after", "unless", "target", "response")
SITE, AFTER, UNLESS, TARGET, RESPONSE = range(0, 10, 2)
"""Where each starts in a genome."""
ANY, COPY = -1, -2
"""Both are written #: a don't-care in a condition, and in a response a symbol taken from the tape."""


@compiled
def get(genome: Array, part: int, place: int, width: int) -> int:
    value = symbol_at(genome[part + 1], place, width)
    return value if symbol_at(genome[part], place, width) else COPY if value else ANY


@compiled
def put(genome: Array, part: int, place: int, width: int, symbol: int) -> None:
    ones = (1 << width) - 1
    genome[part] = with_symbol(genome[part], place, width, ones if symbol >= 0 else 0)
    genome[part + 1] = with_symbol(genome[part + 1], place, width, ones if symbol == COPY else max(symbol, 0))


@compiled
def span(genome: Array, part: int, width: int) -> int:
    return extent(genome[part] | genome[part + 1], width)


@compiled
def cut(genome: Array, part: int, length: int, width: int) -> None:
    genome[part], genome[part + 1] = prefix(genome[part], length, width), prefix(genome[part + 1], length, width)


@compiled
def trim(genome: Array, part: int, width: int) -> None:
    """Drops what a condition asks for past the end of the string, where it can only find more blanks."""
    for place in range(span(genome, part, width)):
        if get(genome, part, place, width) == BLANK:
            cut(genome, part, place + 1, width)


@compiled
def begins(word: int, genome: Array, part: int) -> bool:
    """Whether `word` starts with that pattern."""
    return bool(word & genome[part] == genome[part + 1])


@compiled
def copies(genome: Array, width: int) -> int:
    """How many symbols the response takes from the tape."""
    return count_bits(genome[RESPONSE + 1] & ~genome[RESPONSE]) // width


@compiled
def asks(genome: Array, width: int) -> int:
    """How many symbols the conditions name."""
    return (count_bits(genome[SITE]) + count_bits(genome[AFTER]) + count_bits(genome[UNLESS])) // width


@compiled
def body(genome: Array, width: int) -> int:
    """The length of the response without its full stop."""
    return extent(genome[RESPONSE + 1], width)


@compiled
def stops(genome: Array, width: int) -> bool:
    """Whether the response ends the answer."""
    return span(genome, RESPONSE, width) > body(genome, width)


@compiled
def finish(genome: Array, length: int, stop: bool, width: int, room: int) -> None:
    """Ends the response after `length` symbols. One with no symbols can only be a full stop."""
    cut(genome, RESPONSE, length, width)
    if (stop or length == 0) and length < room:
        put(genome, RESPONSE, length, width, BLANK)
