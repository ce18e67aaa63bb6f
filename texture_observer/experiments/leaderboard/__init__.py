"""Every observer against every published study."""

from .board import Leaderboard, StudyFacts, leaderboard

__all__ = ["Leaderboard", "StudyFacts", "leaderboard"]
