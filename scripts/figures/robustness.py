"""The sweeps of docs/robustness.md, as its tables and its figure.

python -m scripts.figures.robustness
"""

import pandas as pd

import texture_observer as tob
from texture_observer.report.figures.grids import sweep_figure
from texture_observer.report.figures.style import lay_out, paper_style
from texture_observer.statistics import FAMILIES

BOTH = {"features": ["raw", "z-scored"]}
FULL = ["texture-full"]


def sizes(few, many):
    return [[few, few], [many, many], [few, many], [many, few]]


# Each row of the tables: its fixed changes, the setting that it varies, and the observer.
SWEEPS = {
    "region size": ({}, {"pooling.size": [64, 128, 256, 512, "native"]}, FULL),
    "scales": ({}, {"scales": [2, 3, 5, 6]}, FULL),
    "pooling": ({}, {"pooling.kind": ["grid", "eccentric"]}, FULL),
    "plenoptic's set at": ({}, {"pooling.size": [256]}, ["texture-plenoptic"]),
    "only": ({}, {"only": FAMILIES}, FULL),
    "without": ({}, {"without": FAMILIES}, FULL),
    "set sizes": ({}, {"set_sizes": [sizes(3, 6), sizes(4, 12), sizes(8, 12)]}, FULL),
    "rings, line of": ({}, {"outline": [5]}, FULL),
    "luminance": ({}, {"fill": ["random"]}, FULL),
    "background": ({}, {"background": [0.5]}, FULL),
    "equiluminant": ({"background": 0.5}, {"fill": ["noise"]}, FULL),
}


def cell(row):
    shift = f"{row.shift:.2f} ({row.low:.2f} to {row.high:.2f})"
    if row.method == "bound":
        shift = row.note.partition(":")[0]
    return f"{shift}{'†' * ('not separable' in row.note)} | {row.accuracy:.0%}"


if __name__ == "__main__":
    tables = []
    for name, (changes, vary, observers) in SWEEPS.items():
        design = tob.load_design("cain2018", changes)
        table = tob.sweep(design, vary | BOTH, observers, checkpoints="results/robustness")["sweep"]
        values = (
            table.iloc[:, 0].astype(str).str.replace(r".*\[(\d+), (\d+)\]\]$", r"\2&\1", regex=True)
        )
        tables.append(table.assign(setting=f"{name} " + values, source=table["texture.features"]))
    table = pd.concat(tables, ignore_index=True)
    for setting, rows in table.groupby("setting", sort=False):
        cells = map(cell, rows.itertuples())
        print(f"| {setting} | {' | '.join(cells)} |".replace("-", "−").replace("inf", "∞"))
    with paper_style():
        figure = sweep_figure(table, ["setting"])
        figure.axes[0].set_xlim(-0.35, 1.15)
        lay_out(figure)
        figure.savefig("docs/figures/robustness.png", dpi=110)
