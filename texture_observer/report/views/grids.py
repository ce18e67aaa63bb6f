"""Results over a grid: sweeps and power."""

from collections.abc import Iterator

from ...experiments.power import Power
from ...experiments.sweep import Sweep
from ..figures.grids import MEASURES, MOST_POINTS, power_figure, sweep_figure
from ..formatting import listed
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
        details += list(own.sweep.filter(regex="^(lapse_|averaging_|threshold_|noise_added)"))
        page.table(own.sweep.drop(columns=details, errors="ignore"), "Every point")

    def methods(self) -> Iterator[str]:
        yield (
            "At each point, the observers were trained, tested and analyzed as by the command run."
        )


class PowerView(View[Power]):
    shows = Power

    @property
    def measure(self) -> str:
        name = self.sections[0].measure
        return "PSE" if name == "pse" else name.replace("_", " ")

    def conclusions(self) -> Iterator[str]:
        (own,) = self.sections
        yield (
            f"People are simulated from {own.observer}. Their expected {self.measure} is "
            f"{own.expected:z.3f}."
        )

    def notes(self) -> Iterator[str]:
        table = self.sections[0].power
        for trials, share in table.groupby("trials").no_value.max().items():
            if share > 0.005:
                yield (
                    f"With {trials} trials, {share:.0%} of people had no {self.measure}, and were "
                    "left out."
                )
        if len(rivals := table.against[table.power.isna()].unique()):
            yield f"There is no {self.measure} to test against for {listed(rivals)}."

    def brief(self) -> Iterator[Titled]:
        power = self.sections[0].power.pivot_table(
            "power", ["people", "trials"], "against", sort=False
        )
        yield (
            f"Chance that the group's interval excludes the {self.measure} of",
            power.reset_index(),
        )

    def draw(self, page: Page) -> None:
        (own,) = self.sections
        caption = (
            f"How often the group's 95% interval excludes the {self.measure} of a plain average, "
            "or that which another observer would show. Each is in parentheses."
        )
        page.figure(power_figure(own.power.dropna(subset="power"), own.measure), "power", caption)
        page.table(own.power, "Power, with its standard error over runs", folded=True)

    def methods(self) -> Iterator[str]:
        (own,), settings = self.sections, self.result.settings
        noise = (
            f"added noise of {settings['noise']:g}"
            if own.adds_noise
            else "the observer's own noise"
        )
        yield (
            f"Each point is {settings['runs']} simulated experiments, with {noise}, a lapse rate "
            f"of {settings['lapse']:g}, and an SD of {settings['spread']:.2g} in the "
            f"{self.measure} between people."
        )
        pooled = own.measure == "shift"
        yield "Each was analyzed by " + (
            "the pooled fit, with a bootstrap over people."
            if pooled
            else "a t interval over people's own values."
        )
