"""Parameter and model recovery, from simulated people with 2400 trials each.

python -m scripts.figures.recovery
"""

import numpy as np
import pandas as pd

import texture_observer as tob
from scripts.simulation import boundary_person
from texture_observer.observers import make_observers
from texture_observer.parallel import map_processes
from texture_observer.report.figures.style import COLORS, lay_out, legend_below, panels, paper_style

PRESETS = "ni2025", "bimodal"
NAMES = ["efficient", "standard-bayes", "compressive", "robust-loss"]
PEOPLE, PEOPLE_A_MODEL = 40, 10


def fit(task):
    """Simulate one person from an observer, and fit the named observers to them."""
    source, names, seed = task
    trials, choices = boundary_person(source, seed)
    return [tob.fit_observer(o, trials, choices) for o in make_observers(source.design, names)]


def parameter_recovery(design, axes, color):
    rng = np.random.default_rng(0)
    truth = pd.DataFrame(
        {"kappa": np.exp(rng.uniform(np.log(0.5), np.log(5), PEOPLE)), "beta": rng.random(PEOPLE)}
    )
    tasks = [(tob.EfficientObserver(design, **row), NAMES[:1], i) for i, row in truth.iterrows()]
    fits = [own.parameters for (own,) in map_processes(fit, tasks, None, "")]
    for ax, name, scale in zip(axes, truth, (np.log, np.asarray), strict=True):
        value, low, high = np.array([own[name] for own in fits]).T
        ax.errorbar(
            truth[name],
            value,
            [value - low, high - value],
            fmt="o",
            c=color,
            lw=0.5,
            label=design.name,
        )
        r, covered = (
            np.corrcoef(scale(truth[name]), scale(value))[0, 1],
            truth[name].between(low, high),
        )
        print(f"{design.name} {name}: r = {r:.2f}, {covered.sum()} of {PEOPLE} intervals cover")


def model_recovery(design, ax):
    sources = make_observers(design.replace({"kappa": 1.5}), NAMES)
    tasks = [(source, NAMES, 100 + i) for source in sources for i in range(PEOPLE_A_MODEL)]
    costs = np.array(
        [[-own.cv_log_likelihood for own in fits] for fits in map_processes(fit, tasks, None, "")]
    ).reshape(4, -1, 4)
    wins = (costs.argmin(axis=2)[..., None] == np.arange(4)).sum(axis=1)
    print(
        design.name,
        "people:",
        np.diag(wins),
        "winner by summed score:",
        np.take(NAMES, costs.sum(1).argmin(1)),
    )
    ax.imshow(wins, cmap="Blues", vmin=0, vmax=1.6 * PEOPLE_A_MODEL)
    for row, column in np.ndindex(wins.shape):
        ax.text(column, row, wins[row, column], ha="center", va="center")
    ax.set_xticks(range(4), NAMES, rotation=30, ha="right")
    ax.set_yticks(range(4), NAMES)
    ax.set(title=design.name, xlabel="Best held-out likelihood", ylabel="Simulated from")


if __name__ == "__main__":
    with paper_style():
        figure, axes = panels(4, 2, (3.4, 2.7))
        for preset, color, ax in zip(PRESETS, COLORS, axes[2:], strict=False):
            design = tob.load_design(preset, {"trials": 2400})
            parameter_recovery(design, axes[:2], color)
            model_recovery(design, ax)
        axes[0].set(
            xscale="log",
            yscale="log",
            xlabel="True κ",
            ylabel="Fitted κ",
            xlim=(0.4, 6),
            ylim=(0.2, 10),
        )
        axes[0].set_xticks([0.5, 1, 2, 4], ["0.5", "1", "2", "4"])
        axes[0].set_yticks([0.5, 1, 2, 4], ["0.5", "1", "2", "4"])
        axes[0].minorticks_off()
        axes[1].set(xlabel="True β", ylabel="Fitted β")
        for ax in axes[:2]:
            ax.axline((0.5, 0.5), (1, 1), c="0.6", lw=0.7, zorder=0)
        legend_below(figure)
        lay_out(figure)
        figure.savefig("docs/figures/recovery.png", dpi=150)
