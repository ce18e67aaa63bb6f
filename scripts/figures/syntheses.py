"""Syntheses of two textures and of a trial, and Cain & Cain's Figure 3 from a folder of faces.

python -m scripts.figures.syntheses FACES_FOLDER
"""

import sys

import numpy as np
from skimage import data

import texture_observer as tob
from texture_observer.report.figures.style import lay_out, panels, paper_style

TRIAL = 500


def reported(name, made):
    matched = made.errors[made.errors.matched]
    worst = matched.loc[matched.error.idxmax()]
    print(f"{name}: largest error {worst.error:.1%} ({worst.family})", flush=True)
    return made.image


def save(images, columns, size, name):
    with paper_style():
        figure, axes = panels(len(images), columns, size)
        for ax, (title, image) in zip(axes, images.items(), strict=True):
            ax.imshow(image, cmap="gray", vmin=0, vmax=255)
            ax.set_title(title)
            ax.set_axis_off()
        lay_out(figure)
        figure.savefig(f"docs/figures/{name}.jpg", dpi=150, pil_kwargs={"quality": 88})


def textures():
    images = {}
    for name in "brick", "gravel":
        images[name] = image = getattr(data, name)()[:256, :256]
        for subset in "full", "cov", "lum":
            title = f"{name}, {subset}"
            images[title] = reported(title, tob.synthesize(image, subset=subset))
    save(images, 4, (1.85, 1.95), "syntheses")


def trial():
    design = tob.load_design("cain2018")
    images = {f"trial {TRIAL}": tob.Renderer(design).trial(tob.make_trials(design), TRIAL - 1)}
    for subset in "full", "cov", "lum":
        images[f"texture-{subset}"] = reported(subset, tob.synthesize_trial(design, TRIAL, subset))
    for kind in "grid", "eccentric":
        made = tob.synthesize_trial(design.replace({"pooling.kind": kind}), TRIAL)
        images[f"full, {kind} pooling"] = reported(kind, made)
    save(images, 3, (2.45, 1.7), "trial")


def crowds(faces):
    """The first trial has 2 smiles on the left, and 14 on the right."""
    design = tob.load_design("faces", {"items.folder": faces, "pixels_per_unit": 0.75})
    shown = np.hsplit(tob.Renderer(design).trial(tob.make_trials(design), 0)[..., 0], 2)
    titles = "A  2 of 16 smile", "B  14 of 16 smile", "C  synthesis of A", "D  synthesis of B"
    images = [*shown, *(reported("crowd", tob.synthesize(crowd)) for crowd in shown)]
    save(dict(zip(titles, images, strict=True)), 2, (2.8, 3.6), "figure3")


if __name__ == "__main__":
    textures()
    trial()
    crowds(sys.argv[1])
