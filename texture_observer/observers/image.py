"""Observers of pixels: an encoder, and a linear readout."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..design import Design, Trials
from ..design.streams import RESAMPLING
from ..features import Encoder, Extractor, Features, FunctionEncoder
from .base import Answers, Observer, Training
from .fingerprint import fingerprint
from .linear import Linear
from .readouts import CannotLearnError, readout_for

RESAMPLES = 24


class ImageObserver(Observer):
    """The base of observers that see pixels and the training trials' answers, never item values.

    A subclass needs only `encode`. The readout is the mean of those learned from the design's
    independent training sets.

    Parameters
    ----------
    design : Design
        With items to draw, or images of its own. It gives the pooling and the training.

    Examples
    --------
    >>> class InkObserver(tob.ImageObserver):
    ...     def encode(self, images):
    ...         return images.mean(axis=(1, 2))
    >>> design = tob.load_design("cain2018", {"training.sets": 1})
    >>> InkObserver(design).predict(tob.Trials.from_values([[100] * 6], [[60] * 6]))
    array([1.])
    """

    needs_training = True
    sees_pixels = True
    colors: bool = False
    """Whether its images have red, green and blue, rather than gray."""

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.encoder, self.readout = self.make_encoder(), readout_for(self.task)
        self.share(Extractor(design))
        self._given_training: Trials | None = None
        self._maps: list[Linear] = []
        """Its own, and then those that chance in training might have given it instead."""

    def encode(self, images: np.ndarray) -> ArrayLike:
        """A row of features for each pooling region.

        `images` are (n, height, width), or (n, height, width, 3) with `colors`, from 0 to 1.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method encode(self, images).")

    def make_encoder(self) -> Encoder:
        if self.free_parameters:
            raise self.refuse("an encoding is measured once, so it can't have free parameters")
        return FunctionEncoder(self.encode, self.colors, fingerprint(self))

    def check_applies(self) -> None:
        if not self.task.has_pixels:
            raise self.refuse("it needs pixels, and the design has no [items] or [images]")
        if self.task.quantity in ("color", "hue") and not self.colors:
            raise self.refuse("it sees gray levels, and can't see hue as texture-color can")

    def readable(self, features: Features) -> np.ndarray:
        """The entries that its readout may use."""
        return np.ones(len(features.families), bool)

    def encoding(self) -> str:
        """What it reads, in words."""
        return "features of its own"

    def uses(self, key: str) -> bool:
        if key == "texture.features":
            return not self.task.estimates  # which always z-scores
        return not key.startswith(("texture.", "network")) and super().uses(key)

    def share(self, extractor: Extractor) -> None:
        self.extractor = extractor
        extractor.require(self.encoder)

    def for_design(self, design: Design) -> Self:
        other = super().for_design(design)
        other._given_training = self._given_training
        return other

    def prepare(self) -> None:
        if not self._maps:
            self.fit(self._given_training)

    def fit(self, training: Trials | None = None) -> Self:
        """Learn from the design's training sets, or else from the given trials."""
        self._given_training = training
        if training is None:
            sets = self.extractor.training_sets(self.encoder)
        else:
            sets = [self.extractor.features(training, self.encoder)]
        self._learned = {trial for features in sets for trial in features.identities}
        learned = [self._learn(features, np.arange(len(features.labels))) for features in sets]
        readout = Linear.mean([own for own, _ in learned])
        if len(sets) > 1:  # the mean of n strays less than each of them, by the root of n − 1
            others = [readout.toward(own, (len(sets) - 1) ** -0.5) for own, _ in learned]
        else:
            others = [self._learn(sets[0], rows)[0] for rows in self._resamples(sets[0])]
        self._maps = [readout, *others]
        softened = sum(softened for _, softened in learned)
        self.training = Training(len(sets), len(sets[0].labels), softened)
        return self

    @property
    def weights(self) -> np.ndarray:
        """The readout's, as (regions, statistics)."""
        self.prepare()
        return self._maps[0].weights[0, 0]

    @property
    def block_size(self) -> int:
        return min(super().block_size, self.extractor.block_size(self.encoder))

    def respond(self, trials: Trials) -> Answers:
        """Answer, after training on the design's training trials if `fit` wasn't called."""
        self.prepare()
        return Answers.by_sign(self._decisions(trials, self._maps[:1])[:, 0])

    def alternatives(self, trials: Trials) -> np.ndarray:
        self.prepare()
        return self._decisions(trials, self._maps[1:])

    def repeats(self, trials: Trials) -> np.ndarray:
        self.prepare()
        shown, seen = (
            self.extractor.features(trials, self.encoder).identities,
            set().union(*self._learned),
        )
        return np.array([1 if own in self._learned else 0.5 * bool(own & seen) for own in shown])

    def _decisions(self, trials: Trials, maps: list[Linear]) -> np.ndarray:
        """(trials, maps). Each trial is summed apart, so that its neighbors can't affect it."""
        weights, intercepts = Linear.stack(maps)  # (maps, inputs, outputs, …)
        used = weights.any(axis=(0, 1, 2))
        inputs = self.readout.inputs(self.extractor.features(trials, self.encoder))
        inputs = inputs[..., : used.shape[1]]  # another observer may since have asked for more
        weights = weights[..., used]
        outputs = np.array([(weights * row[:, None, used]).sum(axis=3) for row in inputs])
        return self.readout.evidence((outputs + intercepts).swapaxes(1, 2), trials)

    def _learn(self, features: Features, rows: np.ndarray) -> tuple[Linear, bool]:
        try:
            return self.readout.learn(features, rows, self.readable(features))
        except CannotLearnError as error:
            raise self.refuse(str(error)) from None

    def _resamples(self, features: Features) -> list[np.ndarray]:
        """Bootstrap samples of one training set."""
        rng, strata = (
            np.random.default_rng([self.design.seed, RESAMPLING]),
            self.readout.strata(features),
        )
        return [np.concatenate([rng.choice(s, len(s)) for s in strata]) for _ in range(RESAMPLES)]
