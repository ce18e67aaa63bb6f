"""What a set of separating trials is worth, in words."""

import numpy as np

from ..experiments.separation import Separation
from ..experiments.separation.choosing import HOPELESS
from ..experiments.separation.duel import SURE
from ..experiments.simulated_people import LAPSE


def separation_text(separation: Separation) -> str:
    lines = []
    for row in separation.table.itertuples():
        if row.trials_needed > HOPELESS:
            lines.append(
                f"If {row.truth} is true, {row.rival} can imitate it, and the two can't be told "
                "apart."
            )
        else:
            lines.append(
                f"If {row.truth} is true, a person needs {_count(row.trials_needed)} trials for "
                f"it to beat {row.rival} {SURE:.0%} of the time, against "
                f"{_count(row.plain_trials_needed)} of the plain design: "
                f"{row.bits / row.plain_bits:.1f} times the evidence a trial."
            )
    given = "; ".join(
        f"{own.name} ({own.describe_arguments()})".removesuffix(" ()")
        for own in separation.observers
    )
    lines.append(
        f"This is for simulated people: {given}; a lapse rate of {LAPSE:g}; and noise of "
        f"{separation.noise:g} for an observer without its own."
    )
    if ordinary := np.sum(~separation.chosen):
        lines.append(
            f"{ordinary} of the {len(separation.trials)} trials are ordinary ones, since an "
            "observer's prior is the design's distribution. Show them all, mixed."
        )
    return "\n".join(lines)


def _count(trials: float) -> str:
    return f"over {HOPELESS:,}" if trials > HOPELESS else f"about {float(f'{trials:.2g}'):,.0f}"
