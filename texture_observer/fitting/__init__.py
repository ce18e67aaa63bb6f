"""An observer and a person's responses to parameters, a likelihood, and its cross-validation."""

from .api import fit_observer
from .choice import ChoiceModel
from .evidence import Evidence
from .fit import Fit
from .fitter import Fitter
from .recording import Recording, record
from .response_model import ResponseModel

__all__ = [
    "ChoiceModel",
    "Evidence",
    "Fit",
    "Fitter",
    "Recording",
    "ResponseModel",
    "fit_observer",
    "record",
]
