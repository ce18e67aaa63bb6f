"""Results over a grid: sweeps and power."""

from collections.abc import Iterator

from ...experiments.power import Power
from ...experiments.sweep import Sweep
from ..figures.grids import MEASURES, MOST_POINTS, power_figure, sweep_figure
from ..page import Page
from .base import Titled, View


class SweepView(View[Sweep]):
    shows = Sweep

    def notes(self) -> Iterator[str]:
        (own,) = self.sections
        if idle := own.sweep.note.str.contains("has no effect").sum():
            yield (
                f"In {idle} of {len(own.sweep)} rows a varied setting can have no effect, as "
                "their notes say."
            )
        if own.resumed:
            yield f"{own.resumed} of {own.points} points were taken from an earlier run."

    def brief(self) -> Iterator[Titled]:
        (own,) = self.sections
        bounds = own.sweep.note.str.extract(r"^(\w+ \S+): beyond the tested")[0]
        columns = dict.fromkeys([*own.keys, "source", "shift", "low", "high", "bound", *MEASURES])
        yield "Sweep", own.sweep.assign(bound=bounds).filter(list(columns)).head(MOST_POINTS)

    def draw(self, page: Page) -> None:
        (own,) = self.sections
        caption = "Each setting's result, with 95% intervals. An open arrowhead is a bound."
        page.figure(sweep_figure(own.sweep, own.keys), "sweep", caption)
        details = ["preference_low", "preference_high", "deviance", "lapse"]
        page.table(own.sweep.drop(columns=details, errors="ignore"), "Every point")

    def methods(self) -> Iterator[str]:
        yield (
            "At each point, the observers were trained, tested and analyzed as by the command run."
        )


class PowerView(View[Power]):
    shows = Power

    def conclusions(self) -> Iterator[str]:
        (own,) = self.sections
        yield (
            f"People are simulated from {own.observer}. Their expected shift is "
            f"{own.expected_shift:.3f}."
        )

    def brief(self) -> Iterator[Titled]:
        power = self.sections[0].power.pivot_table(
            "power", ["people", "trials"], "against", sort=False
        )
        yield "Chance that the group's interval excludes", power.reset_index()

    def draw(self, page: Page) -> None:
        caption = (
            "How often the group's 95% interval excludes 0, or the shift that another observer "
            "would show with the same noise."
        )
        page.figure(power_figure(self.sections[0].power), "power", caption)
        page.table(self.sections[0].power, "Power, with its standard error over runs", folded=True)

    def methods(self) -> Iterator[str]:
        yield (
            "Each point is {runs} simulated experiments, with decision noise of {noise:g}, a "
            "lapse rate of {lapse:g}, and an SD of {spread:g} between people's shifts. Each was "
            "analyzed by the pooled fit, with a bootstrap over people."
        ).format(**self.result.settings)
