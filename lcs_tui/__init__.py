"""A debugger and laboratory for learning classifier systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lcs_tui.core.errors import InputError
    from lcs_tui.experiment.analysis.cross import cross_table
    from lcs_tui.experiment.experiment import Experiment
    from lcs_tui.experiment.history.breakpoints import Breakpoint
    from lcs_tui.experiment.sweeps.sweep import sweep

__version__ = "0.3.1"
__all__ = ["Breakpoint", "Experiment", "InputError", "__version__", "cross_table", "sweep"]

_HOMES = {
    "Experiment": "experiment.experiment",
    "Breakpoint": "experiment.history.breakpoints",
    "InputError": "core.errors",
    "cross_table": "experiment.analysis.cross",
    "sweep": "experiment.sweeps.sweep",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `lcs --help` does not wait for numpy.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
