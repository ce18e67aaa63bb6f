"""How soon the worst family of a synthesis comes within 2%, beside plenoptic's recipe.

An error is a family's root summed squares, over that of a shuffle of the pixels. Each side is
held to its own statistics, pixel statistics aside. Ours must get there in the 8-bit image that it
saves. plenoptic's is checked at every evaluation, unrounded and unclipped, off the clock.
"""

import io
import time
import warnings
from contextlib import redirect_stderr
from importlib.resources import as_file, files

import numpy as np
import plenoptic
import torch
from PIL import Image
from skimage import data

import texture_observer as tob

GOAL, SEEDS = 0.02, 3
RECIPE = {
    "lr": 1,
    "max_iter": 10,
    "max_eval": 10,
    "history_size": 100,
    "line_search_fn": "strong_wolfe",
}
MOST_STEPS = 60


class ReachedError(Exception):
    pass


def textures():
    """The search was tuned on the first four, and the others were chosen afterward."""
    with as_file(files("plenoptic.data") / "macaca_nigra_self-portrait.jpg") as path:
        macaque = np.asarray(Image.open(path))
    crops = {name: getattr(data, name)()[256:, 256:] for name in ("brick", "grass", "gravel")} | {
        "reptile skin": (255 * plenoptic.data.reptile_skin()[0, 0]).round().byte().numpy(),
        "tissue": data.immunohistochemistry()[:256, :256],
        "galaxies": data.hubble_deep_field()[:256, :256],
        "moon": data.moon()[256:, 256:],
        "fur": macaque[1200:1456, 300:556],
    }
    return {name: np.array(Image.fromarray(crop).convert("L")) for name, crop in crops.items()}


def our_seconds(image, seed, device):
    start = time.perf_counter()
    made = tob.synthesize(image, tolerance=GOAL, seed=seed, device=device)
    return time.perf_counter() - start if made.converged else np.inf


def plenoptic_seconds(image, seed, device):
    """Negative, if it had not got there after so long."""
    generator = torch.Generator().manual_seed(seed)
    target = torch.tensor(image / np.float32(255), device=device)[None, None]
    model = plenoptic.models.PortillaSimoncelli(image.shape, 4, 4, 9).to(device)
    wanted = model(target)

    def errors(found):
        families = model.convert_to_dict(found.detach() - wanted)
        del families["pixel_statistics"]
        return torch.stack([own.nan_to_num().norm() for own in families.values()])

    order = torch.randperm(image.size, generator=generator)
    units, checking = errors(model(target.flatten()[order].view_as(target))), 0

    def check(_, inputs, found):
        nonlocal checking
        before = time.perf_counter()
        worst = (errors(found) / units).max()
        checking += time.perf_counter() - before
        if worst <= GOAL:
            raise ReachedError

    start = time.perf_counter()
    loss = plenoptic.loss.portilla_simoncelli_loss_factory(model, target)
    metamer = plenoptic.Metamer(target, model, loss)
    metamer.setup(
        torch.rand(target.shape, generator=generator).to(device), torch.optim.LBFGS, dict(RECIPE)
    )
    model.register_forward_hook(check)
    try:
        with redirect_stderr(io.StringIO()):  # its progress bar
            metamer.synthesize(MOST_STEPS)
    except ReachedError:
        return time.perf_counter() - start - checking
    return -(time.perf_counter() - start - checking)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch.optim.LBFGS([torch.zeros(1)])  # whose first use imports much of torch
    for device in ["cpu"] + ["cuda"] * torch.cuda.is_available():
        tob.synthesize(data.camera()[:256, :256], steps=1, device=device)
        print(f"{device}, 256×256, the median of {SEEDS} seeds")
        for name, image in textures().items():
            ours, peer = np.array(
                [
                    [own(image, seed, device) for own in (our_seconds, plenoptic_seconds)]
                    for seed in range(SEEDS)
                ]
            ).T
            middle, own = np.median(abs(peer)), np.median(ours)
            print(
                f"  {name}: plenoptic {middle:.1f} s, ours {own:.2f} s, {middle / own:.1f}×. Not "
                f"reached: plenoptic {(peer < 0).sum()}, ours {np.isinf(ours).sum()}",
                flush=True,
            )
