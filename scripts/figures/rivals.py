"""Parameter and model recovery of the rival observers, from simulated people in each task.

python -m scripts.figures.rivals
"""

import numpy as np
import pandas as pd
from matplotlib.ticker import FormatStrFormatter, NullFormatter

import texture_observer as tob
from scripts.simulation import simulated_person
from texture_observer.observers import make_observer
from texture_observer.parallel import map_processes
from texture_observer.report.figures.style import (
    as_points,
    lay_out,
    legend_below,
    panels,
    paper_style,
    series_styles,
)

PEOPLE = 20
NOISY = ["equivalent-noise", "population"]
OF_SIZES = ["true-mean", "count-bias", "amplification", "foveal", *NOISY]
OF_SEQUENCES = ["true-mean", "leaky", "amplification", *NOISY]
TASKS = {
    "two ensembles": ("cain2018", {}, OF_SIZES),
    "boundary": ("orientation-sequence", {}, OF_SEQUENCES),
    "probe": ("size-probe", {}, OF_SIZES),
    "size adjustment": ("size-adjustment", {}, OF_SIZES),
    "hue adjustment": ("hue", {"sequence": True}, OF_SEQUENCES),
}
RANGES = {  # that people are drawn from
    "count_weight": (0, 0.2),
    "salience": (0, 4),
    "recency": (0, 0.5),
    "falloff": (0, 6),
    "internal_noise": (0.08, 0.4),
    "samples": (1, 6),
    "strength": (5, 50),
    "tuning": (0.2, 0.8),
}
LOGGED = ["internal_noise", "samples", "strength", "tuning"]
IN_UNITS = ["internal_noise", "tuning"]
"""Given here as multiples of the feature's unit, so that the tasks share an axis."""


def simulate_and_fit(job):
    """One person's winner, and rows of their true and fitted parameters."""
    task, name, person = job
    preset, changes, names = TASKS[task]
    design, rng = (
        tob.load_design(preset, changes),
        np.random.default_rng([person, names.index(name)]),
    )
    source = make_observer(design, name)
    units = {key: source.task.feature.unit if key in IN_UNITS else 1 for key in source.parameters}
    truth = {
        key: np.exp(rng.uniform(*np.log(RANGES[key])))
        if key in LOGGED
        else rng.uniform(*RANGES[key])
        for key in units
    }
    source = source.with_parameters(**{key: truth[key] * units[key] for key in units})
    trials, responses = simulated_person(source, 1 + person + PEOPLE * names.index(name))
    fits = {own: tob.fit_observer(make_observer(design, own), trials, responses) for own in names}
    rows = [
        (task, key, truth[key], *np.divide(fits[name].parameters[key], units[key])) for key in units
    ]
    return [fit.cv_log_likelihood for fit in fits.values()], fits[name].converged, rows


def draw_parameters(table):
    figure, axes = panels(len(RANGES), 4, (1.9, 1.9))
    styles = dict(zip(TASKS, series_styles(), strict=False))
    for ax, (name, (low, high)) in zip(axes, RANGES.items(), strict=True):
        for task, own in table[table.parameter == name].groupby("task", sort=False):
            scale = np.log if name in LOGGED else np.asarray
            r, covered = (
                np.corrcoef(scale(own.truth), scale(own.value))[0, 1],
                own.truth.between(own.low, own.high),
            )
            print(f"{name}, {task}: r = {r:.2f}, {covered.sum()} of {PEOPLE} intervals cover")
            ends = (low / 4, high * 4) if name in LOGGED else (low - high / 2, 1.5 * high)
            ax.plot(own.truth, own.value.clip(*ends), label=task, **as_points(styles[task], 2.5))
        ax.plot([low, high], [low, high], c="0.6", lw=0.7, zorder=0)
        ax.set(title=name, xlabel="True", ylabel="Fitted")
        if name in LOGGED:
            ax.set(
                xscale="log",
                yscale="log",
                xticks=[low, high],
                yticks=[low / 4, low, high, 4 * high],
            )
            for axis in ax.xaxis, ax.yaxis:
                axis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
    legend_below(figure)
    lay_out(figure)
    figure.savefig("docs/figures/rival-parameters.png", dpi=150)


def draw_winners(scores):
    figure, axes = panels(len(TASKS), 3, (2.7, 2.5))
    for ax, (task, (_, _, names)) in zip(axes, TASKS.items(), strict=True):
        own = np.array([scores[task, name] for name in names])  # (sources, people, fitted)
        wins = (own.argmax(axis=2)[..., None] == np.arange(len(names))).sum(axis=1)
        summed = [names[i] for i in own.sum(axis=1).argmax(axis=1)]
        print(f"{task}: {np.trace(wins)} of {wins.sum()} people; over all people, {summed}")
        ax.imshow(wins, cmap="Blues", vmin=0, vmax=1.6 * PEOPLE)
        for row, column in np.ndindex(wins.shape):
            ax.text(column, row, wins[row, column], ha="center", va="center")
        ax.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
        ax.set_yticks(range(len(names)), names)
        ax.set_title(task)
    figure.supxlabel("Best held-out likelihood", size=9)
    figure.supylabel("Simulated from", size=9)
    lay_out(figure)
    figure.savefig("docs/figures/rival-winners.png", dpi=150)


if __name__ == "__main__":
    jobs = [
        (task, name, i) for task, own in TASKS.items() for name in own[2] for i in range(PEOPLE)
    ]
    results, scores = list(map_processes(simulate_and_fit, jobs, None, "")), {}
    for (task, name, _), (held_out, _, _) in zip(jobs, results, strict=True):
        scores.setdefault((task, name), []).append(held_out)
    rows = [row for _, _, own in results for row in own]
    table = pd.DataFrame(rows, columns=["task", "parameter", "truth", "value", "low", "high"])
    print(
        f"{sum(not own[1] for own in results)} of {len(jobs)} true observers' fits did not converge"
    )
    print(
        f"{table.truth.between(table.low, table.high).mean():.1%} of {len(table)} intervals cover"
    )
    with paper_style():
        draw_parameters(table)
        draw_winners(scores)
