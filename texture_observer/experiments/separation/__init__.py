"""The trials that best tell two observers apart."""

from .choosing import Separation, separate

__all__ = ["Separation", "separate"]
