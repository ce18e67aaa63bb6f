"""What belongs to one paper: its claims, and its extra tables."""

from .base import Paper, Run
from .cain2018 import CainAndCain
from .ni2023 import NiAndStocker

PAPERS: list[Paper] = [CainAndCain(), NiAndStocker()]

__all__ = ["PAPERS", "Run"]
