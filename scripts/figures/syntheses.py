"""Syntheses of two textures, and Cain & Cain's Figure 3 from a folder of faces.

python -m scripts.figures.syntheses FACES_FOLDER
"""

import sys

import numpy as np
from skimage import data

import texture_observer as tob
from texture_observer.report.figures.style import panels, paper_style


def synthesis(name, image, subset="full"):
    made = tob.synthesize(image, subset=subset)
    matched = made.errors[made.errors.matched]
    worst = matched.loc[matched.error.idxmax()]
    print(f"{name}, {subset}: largest error {worst.error:.1%} ({worst.family})", flush=True)
    return made.image


def save(images, columns, size, name):
    with paper_style():
        figure, axes = panels(len(images), columns, size)
        for ax, (title, image) in zip(axes, images.items(), strict=True):
            ax.imshow(image, cmap="gray", vmin=0, vmax=255)
            ax.set_title(title)
            ax.set_axis_off()
        figure.savefig(f"docs/figures/{name}.jpg", dpi=150, pil_kwargs={"quality": 88})


if __name__ == "__main__":
    textures = {}
    for name in "brick", "gravel":
        textures[name] = image = getattr(data, name)()[:256, :256]
        textures |= {f"{name}, {s}": synthesis(name, image, s) for s in ("full", "cov", "lum")}
    save(textures, 4, (1.85, 1.85), "syntheses")

    design = tob.load_design("faces", {"items.folder": sys.argv[1], "pixels_per_unit": 0.75})
    trials = tob.make_trials(design)  # the first trial has 2 smiles on the left and 14 on the right
    crowds = np.hsplit(tob.Renderer(design).trial(trials, 0)[..., 0], 2)
    titles = "A  2 of 16 smile", "B  14 of 16 smile", "C  synthesis of A", "D  synthesis of B"
    images = [*crowds, *(synthesis("crowd", crowd) for crowd in crowds)]
    save(dict(zip(titles, images, strict=True)), 2, (2.8, 3.4), "figure3")
