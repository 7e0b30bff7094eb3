"""States are nested NamedTuples of arrays and records. This walks, hashes and checks them.

An array is constant (read-only: never copied), derived (marked `Derived`: copied, but neither hashed nor saved),
or changing (everything else).
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, get_type_hints

import numpy as np

from lcs_tui.core.errors import InputError
from lcs_tui.core.records import Array

T = TypeVar("T")
Derived: TypeAlias = Annotated[T, "derived"]


def constant(values: Any, dtype: Any = np.int64) -> Array:
    """A table or map that no run changes."""
    array = np.array(values, dtype, order="C")
    array.flags.writeable = False
    return array


@cache
def _derived_names(kind: type) -> frozenset[str]:
    hints = get_type_hints(kind, include_extras=True)
    return frozenset(name for name, hint in hints.items() if "derived" in getattr(hint, "__metadata__", ()))


def arrays(state: Any, derived: bool = True, prefix: str = "") -> Iterator[tuple[str, Array]]:
    """The arrays of `state` that a run writes to, by dotted name."""
    for name, part in zip(state._fields, state, strict=True):
        if not derived and name in _derived_names(state.__class__):
            continue
        if isinstance(part, tuple):
            yield from arrays(part, derived, f"{prefix}{name}.")
        elif isinstance(part, np.void):
            yield prefix + name, np.asarray(part.base)
        elif part.flags.writeable:
            yield prefix + name, part


def fields(state: Any) -> dict[str, Array]:
    """The changing part of `state`, with records taken apart: their padding bytes mean nothing."""
    found: dict[str, Array] = {}
    for name, array in arrays(state, derived=False):
        columns = array.dtype.names
        found |= {f"{name}.{column}": array[column] for column in columns} if columns else {name: array}
    return found


def digest(state: Any) -> str:
    hashed = hashlib.sha256()
    for array in fields(state).values():
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()[:32]


def require(holds: Any, what: str) -> None:
    """For states read from files: compiled code checks no bounds, so all that it indexes with is checked first."""
    if not np.all(holds):
        raise InputError(f"the save is damaged: impossible {what}")


def require_within(values: Any, low: float, below: float, what: str) -> None:
    require((np.asarray(values) >= low) & (np.asarray(values) < below), what)
