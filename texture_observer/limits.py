"""The largest inputs accepted. Each is checked before the work or the memory is spent."""

from .errors import InputError

IMAGE_PIXELS = 40_000_000
REGION_PIXELS = 40_000_000
ITEMS = 1_000
TRIALS = 2_000_000
ITEM_VALUES = 25_000_000
FEATURE_VALUES = 400_000_000
CELLS = 50_000_000
CONDITIONS = 100
DESIGN_CELLS = 20_000
SWEEP_POINTS = 10_000
SIMULATED_TRIALS = 2_000_000_000
SHUFFLED_TRIALS = 20_000_000
FILE_BYTES = 250_000_000
SYNTHESIS_PIXELS = 1024 * 1024
SYNTHESIS_PANEL = 2048 * 1024


def check(amount: float, limit: int, what: str, fix: str) -> None:
    """Refuse an amount above its limit."""
    if amount > limit:
        raise InputError(f"{amount:,.0f} {what} is more than the limit of {limit:,}. {fix}")


def check_items(trials: int, items: int, where: str = "") -> None:
    """Refuse too many trials, too many items in an ensemble, or too many of both together."""
    check(trials, TRIALS, f"trials{where}", "Use fewer.")
    check(items, ITEMS, f"items in an ensemble{where}", "Use fewer.")
    check(trials * items, ITEM_VALUES, f"trials × items{where}", "Use fewer.")
