"""A pretrained network as an encoder: one layer's units, averaged over space."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..errors import InputError
from .encoders import Encoder

FILES = ["config.json", "preprocessor_config.json", "model*.safetensors*"]
"""All that is fetched or read. Pickled weights and a model's own code could run anything."""


class Network(NamedTuple):
    model: Any
    mean: Any
    sd: Any


@dataclass(frozen=True)
class NetworkEncoder(Encoder):
    """Layer 0 is the first after the embedding, and −1 the last."""

    colors = True
    sees_light: ClassVar[bool] = False  # it was trained on photographs, as files hold them
    region_size: ClassVar[int] = 224
    folder: Path
    layer: int
    revision: str
    """Changes with the files."""

    @classmethod
    def of(cls, model: str, layer: int) -> Self:
        """From a folder, or else a name on the Hugging Face hub."""
        folder = Path(model).expanduser()
        folder = folder.absolute() if folder.is_dir() else _downloaded(model)
        files = sorted(path for pattern in FILES for path in folder.glob(pattern))
        if not any(path.suffix == ".safetensors" for path in files):
            raise InputError(
                f"network.model: {model} has no model.safetensors, and other formats of weights "
                "are not read. Choose another model, or save this one with save_pretrained."
            )
        return cls(
            folder,
            layer,
            repr([(own.name, own.stat().st_size, own.stat().st_mtime_ns) for own in files]),
        )

    def measure(self, regions: np.ndarray, device: str) -> np.ndarray:
        import torch

        model, mean, sd = _loaded(self.folder, self.revision, device)
        images = torch.from_numpy(regions).to(device).permute(0, 3, 1, 2) / 255
        try:
            with torch.inference_mode():
                layers = model(
                    pixel_values=(images - mean) / sd, output_hidden_states=True
                ).hidden_states
        except (ValueError, TypeError) as error:
            raise InputError(
                f"network.model: {self.folder} can't take {regions.shape[1]} × {regions.shape[2]} "
                f"images ({_first_line(error)}). Choose a vision model, and its size as "
                "pooling.size."
            ) from error
        if not -len(layers) <= self.layer < len(layers):
            raise InputError(
                f"network.layer must be from 0 to {len(layers) - 1}, not {self.layer}."
            )
        units = layers[
            self.layer
        ]  # (n, units, rows, columns), or a transformer's (n, places, units)
        return units.mean(dim=(2, 3) if units.ndim == 4 else 1).cpu().numpy()


def _downloaded(name: str) -> Path:
    _require_transformers()
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    try:
        return Path(snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # the hub's errors have no common type
        raise InputError(
            f"network.model: '{name}' is no folder, and can't be had from the Hugging Face hub "
            f"({_first_line(error)}). Check the name, or give a folder that holds the model."
        ) from error


@lru_cache(maxsize=1)
def _loaded(folder: Path, revision: str, device: str) -> Network:
    _require_transformers()
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, found = transformers.AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            trust_remote_code=False,
            local_files_only=True,
            output_loading_info=True,
            dtype=torch.float32,
        )
        settings, _ = transformers.ImageProcessingMixin.get_image_processor_dict(
            folder, local_files_only=True
        )
    except Exception as error:  # nor have the loaders'
        raise InputError(
            f"network.model: can't load {folder} ({_first_line(error)}). It needs "
            f"{', '.join(FILES[:2])} and safetensors, of an architecture that is built into "
            "transformers."
        ) from error
    if missing := [key for key in found["missing_keys"] if "pooler" not in key]:
        raise InputError(
            f"network.model: {folder} has no weights for {missing[0]}, which would be random. "
            "Choose another model."
        )
    normalized = settings.get("do_normalize", True)
    mean, sd = (
        torch.tensor(settings.get(key, plain) if normalized else plain, device=device).reshape(
            -1, 1, 1
        )
        for key, plain in (("image_mean", 0.0), ("image_std", 1.0))
    )
    return Network(getattr(model, "vision_model", model).to(device).eval(), mean, sd)


def _require_transformers() -> None:
    from importlib.util import find_spec

    if not find_spec("transformers"):
        raise InputError(
            'a network needs transformers. In the project folder, run: pip install ".[network]"'
        )


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:120]
