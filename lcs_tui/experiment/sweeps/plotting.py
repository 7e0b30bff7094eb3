"""A sweep's learning curves as a figure for a paper."""

from itertools import cycle
from pathlib import Path

from lcs_tui.core.views import count
from lcs_tui.experiment.sweeps.results import FEWEST_FOR_INTERVAL, Results
from lcs_tui.formats.figures import COLOURS, STYLE, save_figure


def write_figure(results: Results, path: Path) -> None:
    import matplotlib.style
    from matplotlib.figure import Figure

    report, seeds = results.sample, min(len(runs) for runs in results.contenders().values() if runs)
    with matplotlib.style.context(STYLE):
        figure = Figure((3.5, 2.5), layout="constrained")  # one column of a journal
        axes = figure.subplots()
        axes.set_prop_cycle(color=COLOURS)
        # Dashes keep the lines apart in grey print.
        for (name, (trials, score)), dashes in zip(results.bands().items(), cycle(["-", "--", "-.", ":"])):
            (drawn,) = axes.plot(trials, score.median, dashes, label=name, linewidth=1.2)
            axes.fill_between(trials, score.low, score.high, color=drawn.get_color(), alpha=0.2, linewidth=0)
        if report["optimum"] is not None:
            axes.axhline(report["optimum"], color="grey", linewidth=0.6, zorder=0, label="optimum")
        if "baseline" in report:
            axes.axhline(report["baseline"], color="grey", linewidth=0.6, linestyle=":", zorder=0, label="majority")
        spread = "95% interval" if seeds >= FEWEST_FOR_INTERVAL else "range"
        axes.set_title(f"{report['world']}: median and {spread} over {count(seeds, 'seed')}", fontsize=8, wrap=True)
        axes.set(xlabel="trials", ylabel=report["unit"], xmargin=0)
        axes.locator_params("x", nbins=4, integer=True, steps=[1, 2, 2.5, 5, 10])
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.legend(frameon=False)
        save_figure(figure, path, dpi=300)
