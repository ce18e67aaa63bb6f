"""An observer and a person's choices to parameters, a likelihood, and its cross-validation."""

from .decision_noise import Candidates, fit_decision_noise, noisy_probability
from .fit import Fit
from .parameters import fit_observer

__all__ = ["Candidates", "Fit", "fit_decision_noise", "fit_observer", "noisy_probability"]
