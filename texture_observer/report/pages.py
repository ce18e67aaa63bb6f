"""What a report says: a section for each kind of table that the result has."""

from pathlib import Path

from ..experiments import Result
from . import grid_figures, shift_figures, weight_figures
from .methods import methods
from .page import Page
from .style import paper_style

TITLES = {
    "run": "Observers on {}",
    "psychometric": "Psychometric curves and shifts",
    "compare": "People and observers on {}",
    "sweep": "Sweep of {}",
    "power": "Power for {}, by simulation",
}
MOST_PANELS = 12
DEPENDENCE = (
    "The texture observer's shift depends on choices that the paper doesn't discuss: the size of "
    "the pooling regions, the scaling of the features and the set of statistics can each move it "
    "far from the value here, even past zero (see docs/robustness.md)."
)


def write_report(result: Result, folder: Path) -> None:
    page, design = Page(folder), result.design
    with paper_style():
        for section in (
            _displays,
            _curves,
            _shifts,
            _weights,
            _model,
            _fits,
            _grids,
            _claims,
            _left_out,
        ):
            section(page, result)
    page.heading("Methods")
    for paragraph in methods(result):
        page.text(paragraph)
    page.write(
        title=TITLES[result.command].format(design and design.name),
        lead=design.description if design else f"From {len(result.inputs)} response file(s).",
        conclusion=result.conclusion,
        notes=result.notes + ([DEPENDENCE] if "derived_human_range" in result.settings else []),
        design=design and design.to_toml(),
        versions=result.provenance["versions"],
    )


def _displays(page: Page, result: Result) -> None:
    if result.displays:
        pooled = any(name.startswith("texture-") for name in result.settings["observers"])
        caption = "Example trials." + pooled * " The pooling regions are outlined on the first."
        page.heading("Displays")
        page.figure(shift_figures.displays_figure(result.displays, pooled), "displays", caption)


def _axis_labels(result: Result) -> tuple[str, str]:
    design, task = result.design, result.design and result.design.comparison
    if design and not design.two_sided:
        return "Mean − boundary" if design.ensemble else "Level", "P(above)"
    one, other = result.settings.get("sides") or (task.sides if task else "left-right").split("-")
    pictures = design and design.items and design.items.kind == "picture"
    judged = "SD" if task and task.judge == "sd" else "share" if pictures else "mean"
    level = "Level" if design and design.images else f"log₂({one} {judged} / {other} {judged})"
    return level, f"P(choose {one})"


def _curves(page: Page, result: Result) -> None:
    if "curves" not in result.tables:
        return
    curves, sources = result["curves"], result["curves"].drop_duplicates("source")
    people = sources.source[sources.get("kind", sources.source * 0) == "participant"]
    others = list(sources.source.drop(people.index))
    fitted = people[people.isin(curves.source[curves.method != "none"])]
    page.heading("Psychometric curves")
    caption = "Open diamonds mark the PSEs. Steps have no fitted slope, so their points are joined."
    for name, shown in ("curves", others), ("participants", list(fitted[:MOST_PANELS])):
        if shown:
            figure = shift_figures.curves_figure(
                curves, result["proportions"], shown, _axis_labels(result)
            )
            first = f" The first {MOST_PANELS} of {len(fitted)} people." * (
                name == "participants" and len(fitted) > MOST_PANELS
            )
            page.figure(figure, name, caption + first)
    page.table(
        curves[curves.pse.notna() | curves.source.isin(others)],
        "PSEs, thresholds and lapse rates",
        folded=True,
    )


def _shifts(page: Page, result: Result) -> None:
    if "shifts" not in result.tables:
        return
    shifts, human = result["shifts"], result.settings.get("derived_human_range")
    page.heading("Shifts")
    if shifts["shift"].notna().any():
        caption = "A positive shift means that the more numerous side looks larger."
        if human:
            caption += (
                f" The human range, {human[0]}–{human[1]}, is derived from the paper's t values. "
                "It is not a measurement, and no test is run against it."
            )
        page.figure(shift_figures.shifts_figure(shifts, human), "shifts", caption)
    shifts = shifts.drop(columns=["preference_low", "preference_high", "deviance", "deviance_p"])
    if "kind" in shifts:
        people = shifts.kind == "participant"
        page.table(
            shifts[people].drop(columns="kind"), "Participants", folded=people.sum() > MOST_PANELS
        )
        shifts = shifts[~people].drop(columns="kind")
    if len(shifts):
        page.table(shifts, "Shifts, with the preference for a side apart")
    if "tests" in result.tables:
        page.table(
            result["tests"],
            "People's shifts minus each observer's. p is the t test of a difference; p "
            "equivalence is the TOST. Only a small p equivalence shows agreement.",
        )


def _weights(page: Page, result: Result) -> None:
    if "summary" not in result.tables:
        return
    page.heading("Accuracy and weights")
    page.figure(
        weight_figures.accuracy_figure(result["accuracy"]),
        "accuracy",
        "Simulated accuracy by mean and SD.",
    )
    if result["weights"].weight.notna().any():
        page.figure(
            weight_figures.weights_figure(result["weights"]),
            "weights",
            "Weighting profiles, with the standard errors that as many choices would have. Robust "
            "averaging is the excess over the dashed profile.",
        )
    page.table(
        result["summary"],
        "Inlying minus outlying weight, beside that of plain averaging with lapses",
    )
    page.table(result["contrasts"], "Contrasts, overall and by SD", folded=True)
    if "unimodal_weights" in result.tables:
        page.figure(
            weight_figures.bimodal_figure(result["weights"], result["unimodal_weights"]),
            "bimodal",
            "The same observers on this distribution, and on one Normal of the same mean and SD.",
        )


def _model(page: Page, result: Result) -> None:
    if "encoding" in result.tables:
        page.heading("The efficient observer")
        caption = "The prior sets the encoding, so likelihoods are narrow where stimuli are common."
        page.figure(weight_figures.encoding_figure(result["encoding"]), "encoding", caption)
        figure = weight_figures.adaptation_figure(result["beta_accuracy"], result["beta_weights"])
        page.figure(
            figure,
            "adaptation",
            "The effect of β at the same noise, as in Ni & Stocker's Figure 6.",
        )


def _fits(page: Page, result: Result) -> None:
    if "fits" not in result.tables:
        return
    fits = result["fits"]
    page.heading("Which observer explains the choices")
    page.table(
        result["ranking"],
        "Best first. Behind is the mean over people of the distance to the best observer, with its "
        "standard error. Best for counts people.",
    )
    if "weights" in result.tables:
        figure = weight_figures.fitted_figure(result.tables, list(fits.observer.unique()))
        page.figure(
            figure,
            "fitted",
            "People (points) and each fitted observer (lines): means over people, ± SEM.",
        )
        contrasts = result["contrasts"].query("participant == 'group'").drop(columns="participant")
        page.table(
            contrasts, "Inlying minus outlying weight, beside that of plain averaging with lapses"
        )
    if len(efficient := fits[fits.observer == "efficient"]):
        by = list(fits.columns[1 : fits.columns.get_loc("observer")])
        caption = "The efficient observer's fitted parameters. Crosses are means."
        page.figure(weight_figures.parameters_figure(efficient, by), "parameters", caption)
    if "simulated_accuracy" in result.tables:
        page.figure(
            weight_figures.accuracy_figure(result["simulated_accuracy"]),
            "variance",
            "Simulated only, since these data have one SD: each observer at its median fit, given "
            "independent draws at half and twice that SD.",
        )
    page.table(fits, "Every fit, with 95% intervals", folded=True)


def _grids(page: Page, result: Result) -> None:
    if "sweep" in result.tables:
        figure = grid_figures.sweep_figure(result["sweep"], list(result.settings["vary"]))
        page.figure(
            figure,
            "sweep",
            "Each setting's result. Lines are 95% intervals, or brackets where choices are a step.",
        )
        page.table(
            result["sweep"].drop(
                columns=["preference_low", "preference_high", "deviance", "lapse"], errors="ignore"
            ),
            "Every point",
        )
    if "power" in result.tables:
        page.figure(
            grid_figures.power_figure(result["power"]),
            "power",
            "How often the group's 95% interval excludes 0, or the shift that another observer "
            "would show with the same noise.",
        )
        page.table(result["power"], "Power, with its standard error over runs", folded=True)


def _claims(page: Page, result: Result) -> None:
    if "claims" in result.tables:
        page.heading("The paper's claims")
        page.table(result["claims"], "The criteria in parentheses are ours.")


def _left_out(page: Page, result: Result) -> None:
    if "left_out" in result.tables:
        page.heading("Rows left out")
        if len(result["left_out"]):
            page.table(
                result["left_out"],
                "By file and reason",
                folded=len(result["left_out"]) > MOST_PANELS,
            )
        else:
            page.text("None.")
