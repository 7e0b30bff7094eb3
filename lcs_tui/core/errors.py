"""Mistakes in what a user typed or brought."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """A user's mistake. The message is one line that names the cause and the place."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class WorldError(InputError):
    """A user's own world has failed, or is not there to be asked."""


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " if c.isspace() else "�" for c in text)


def quote(text: object) -> str:
    """A piece of input, short enough to name in an error."""
    shown = str(text)
    return f"'{shown}'" if len(shown) <= 60 else f"'{shown[:57]}...'"


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one as a suggestion."""
    names = {each.casefold(): each for each in known}
    problem = f"unknown {what} {quote(name)}"
    if close := get_close_matches(name[:100].casefold(), names, n=1):
        return InputError(f"{problem}; did you mean '{names[close[0]]}'?")
    listed = ", ".join(list(names.values())[:12]) + (", ..." if len(names) > 12 else "")
    return InputError(f"{problem}; choose from {listed}" if names else f"{problem}; there are none here")


@contextmanager
def place(where: object) -> Iterator[None]:
    """Puts `where` in front of any mistake or file error met inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except OSError as error:
        raise InputError(f"{where}: {(error.strerror or str(error)).lower()}") from None
