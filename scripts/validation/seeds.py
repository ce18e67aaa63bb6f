"""Whether an observer's interval at one seed covers its mean over twenty.

python -m scripts.validation.seeds [PRESET...]
"""

import sys

import numpy as np

import texture_observer as tob

SEEDS = 20
OBSERVERS = {
    "cain2018": ["texture-full", "texture-cov", "texture-lum", "total-area"],
    "variance": ["texture-full", "texture-cov"],
    "killebrew": ["texture-cov", "largest-items"],
}


def print_coverage(title, shifts):
    """A shift beyond the tested levels has no value. It counts as its bound."""
    for name, own in shifts.groupby("source", sort=False):
        values = own["shift"].fillna(own.bracket_low)
        covered = ((own.low <= values.mean() + 1e-9) & (values.mean() - 1e-9 <= own.high)).sum()
        print(
            f"| {title} | {name} | {values.mean():.3f} | {values.std():.4f} | "
            f"{values.min():.3f} to {values.max():.3f} | {np.median(own.high - own.low) / 2:.4f} | "
            f"{own['shift'].isna().sum()} | {covered} of {len(own)} |",
            flush=True,
        )


if __name__ == "__main__":
    print("| design | observer | mean | SD | range | half interval | bounds | covered |")
    for preset in sys.argv[1:] or OBSERVERS:
        print_coverage(
            preset, tob.sweep(preset, {"seed": range(SEEDS)}, OBSERVERS[preset])["sweep"]
        )
