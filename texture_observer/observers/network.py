"""A pretrained network with a linear readout."""

from ..features import NetworkEncoder
from .image import ImageObserver


class NetworkObserver(ImageObserver):
    """Reads one layer of a pretrained network, averaged over each pooling region.

    It needs the `network` extra, and downloads the model the first time.

    Parameters
    ----------
    design : Design
        Its `network.model` is a name on the Hugging Face hub or a folder, and `network.layer` is
        from 0, or −1 for the last.

    Examples
    --------
    >>> design = tob.load_design("cain2018", {"network.model": "microsoft/resnet-18"})
    >>> tob.NetworkObserver(design).encoding()[:37]
    'the last layer of microsoft/resnet-18'
    """

    name = "network"
    colors = True

    def make_encoder(self) -> NetworkEncoder:
        encoder = NetworkEncoder.of(self.design.network.model, self.design.network.layer)
        self.revision = encoder.revision  # so that stored work is redone if the weights change
        return encoder

    def uses(self, key: str) -> bool:
        return key.startswith("network") or super().uses(key)

    def encoding(self) -> str:
        own = self.design.network
        layer = "the last layer" if own.layer == -1 else f"layer {own.layer}"
        size = (
            ""
            if self.design.pooling.size
            else f", on regions of {self.encoder.region_size} pixels instead"
        )
        return f"{layer} of {own.model}, averaged over space{size}"
