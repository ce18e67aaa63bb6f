"""A result's main tables, formatted for reading."""

import numpy as np
import pandas as pd

from ..experiments import Result

MOST_PEOPLE = 12
SMALL = ("weight", "contrast", "averaging", "se", "kappa", "gain", "width", "noise")
SUMS = ("log_likelihood", "aic", "deviance")


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Text for every cell. Columns with nothing in them are dropped."""

    def cell(name: str, value: object) -> str:
        if not isinstance(value, float):
            return "" if value is None else str(value)
        if np.isnan(value):
            return ""
        if np.isinf(value):
            return "∞" if value > 0 else "−∞"
        if name in ("p", "p_equivalence", "deviance_p") and value < 0.001:
            return "<0.001"
        if name.startswith(SMALL) or name in ("trials", "df", "mean", "sd", "beta", "k"):
            text = f"{value:.0f}" if abs(value) >= 1000 else f"{value:.3g}"
        else:
            text = f"{value:z.1f}" if name.endswith(SUMS) else f"{value:z.3f}"
        return text.replace("-", "−")

    text = pd.DataFrame({name: [cell(name, value) for value in table[name]] for name in table})
    return text.loc[:, (text != "").any()]


def summary_tables(result: Result) -> dict[str, pd.DataFrame]:
    """The few tables that are worth printing in a terminal, by title."""
    tables, chosen = result.tables, {}
    if "left_out" in tables and len(tables["left_out"]):
        chosen["Rows left out"] = (
            tables["left_out"].groupby("reason", as_index=False, sort=False).rows.sum()
        )
    if "shifts" in tables:
        shifts = tables["shifts"]
        if "kind" in shifts and (shifts.kind == "participant").sum() > MOST_PEOPLE:
            shifts = shifts[shifts.kind != "participant"]
        columns = ["source", "shift", "low", "high", "method"]
        columns += ["accuracy"] if result.command == "run" else ["preference"]
        notes = shifts.note.str.replace(r"the choices are a step[^;]*(; )?", "", regex=True)
        brackets = shifts.method.where(
            ~shifts.method.isin(["zero crossing", "midpoint"]), shifts.method + ", bracket"
        )
        chosen["Shift per doubling of the count"] = shifts[columns].assign(
            method=brackets, note=notes
        )
    if "tests" in tables:
        columns = ["observer", "t", "df", "p", "p_equivalence", "verdict"]
        chosen["People's shifts against each observer"] = tables["tests"][columns]
    if "summary" in tables:
        chosen["Accuracy, and inlying minus outlying weight"] = tables["summary"].filter(
            regex="source|accuracy|contrast"
        )
    if "ranking" in tables:
        chosen["Observers, best first"] = tables["ranking"]
    if "power" in tables:
        power = tables["power"].pivot_table("power", ["people", "trials"], "against", sort=False)
        chosen["Chance that the group's interval excludes"] = power.reset_index()
    if "sweep" in tables:
        columns = [
            *result.settings["vary"],
            "source",
            "shift",
            "low",
            "high",
            "accuracy",
            "contrast_by_rank",
            "contrast_by_bin",
        ]
        chosen["Sweep"] = tables["sweep"].filter(columns).head(60)
    return {title: formatted(table) for title, table in chosen.items()}
