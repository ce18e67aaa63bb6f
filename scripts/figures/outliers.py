"""Does the texture observer discount outliers? One item is nudged, and the decision value watched.

python -m scripts.figures.outliers
"""

from dataclasses import replace

import numpy as np

import texture_observer as tob
from texture_observer.observers import make_observers, prepare
from texture_observer.report.figures.style import lay_out, panels, paper_style, series_styles

DISPLAYS, NUDGE = 32, 2
NAMES = ["texture-full", "texture-cov"]


def weights(observers, trials, others, odd, spread):
    """How far each observer's decision value moves when the odd item is nudged."""
    values = trials.values.copy()
    values[:, 0] = np.random.default_rng(0).normal(others, spread, values[:, 0].shape)

    def decisions(value):
        values[:, 0, 0] = value
        shown = replace(trials, values=values)
        return np.array([observer.respond(shown).decision_value.mean() for observer in observers])

    return decisions(odd + NUDGE) - decisions(odd - NUDGE)


def draw(ax, design, clusters, odds, spread):
    """Weights are relative to that of an item that is like the others, in the first cluster."""
    observers, trials = make_observers(design, NAMES), tob.make_trials(design)[:DISPLAYS]
    prepare(observers)
    usual = weights(observers, trials, clusters[0], clusters[0], spread)
    for others, style in zip(clusters, series_styles(), strict=False):
        found = np.array([weights(observers, trials, others, odd, spread) for odd in odds]) / usual
        ax.plot(odds, found[:, 0], label=f"the others near {others}", **style)
        for name, own in zip(NAMES, found.T.round(2).tolist(), strict=True):
            print(design.name, name, f"others {others}:", dict(zip(odds, own, strict=True)))
    ax.axhline(1, c="0.7", lw=0.6, zorder=0)
    ax.set_ylabel("Its relative weight")
    ax.legend()


if __name__ == "__main__":
    with paper_style():
        figure, (left, right) = panels(2, size=(3.6, 2.3))
        draw(left, tob.load_design("li2017"), [0, 30], [-45, -30, -15, 0, 15, 30, 45], spread=4)
        left.set_xlabel("One grating's orientation from the reference (°)")
        design = tob.load_design("cain2018", {"set_sizes": [[12, 12]]})
        draw(right, design, [40], [20, 40, 60, 80, 100, 120, 145], spread=4)
        right.set_xlabel("One disc's diameter (pixels)")
        lay_out(figure)
        figure.savefig("docs/figures/outliers.png", dpi=150)
