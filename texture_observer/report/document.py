"""A result in words: what its sections' views have to say, in the order that a reader needs."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ..errors import counted
from ..experiments import Result
from .formatting import formatted
from .task_text import text_of

if TYPE_CHECKING:
    from .views import View

TITLES = {
    "run": "Observers on {}",
    "psychometric": "People's responses",
    "compare": "People and observers on {}",
    "sweep": "Sweep of {}",
    "leaderboard": "Observers against published studies",
    "power": "Power for {}, by simulation",
}


def conclusions(result: Result) -> list[str]:
    return [sentence for view in _views(result) for sentence in view.conclusions()]


def notes(result: Result) -> list[str]:
    return list(dict.fromkeys(note for view in _views(result) for note in view.notes()))


def summary_tables(result: Result) -> list[tuple[str, pd.DataFrame]]:
    """The few tables that are worth printing in a terminal, with their titles."""
    tables = (own for view in _views(result) for own in view.brief())
    return [(title, formatted(table)) for title, table in tables if len(table)]


def write_report(result: Result, folder: Path) -> None:
    from .figures.style import paper_style
    from .page import Page

    page, design, views = Page(folder), result.design, _views(result)
    with paper_style():
        for view in views:
            view.opening(page)
        opening = len(page.blocks)
        for view in views:
            view.draw(page)
    page.heading("Methods")
    if design:
        page.text(" ".join(text_of(design).stimuli()))
        page.text(" ".join(design.assumptions))
    for view in views:
        page.text(" ".join(view.methods()))
    page.text(f"The seed was {result.settings['seed']}.")
    page.write(
        opening=opening,
        title=TITLES[result.command].format(design and design.name),
        lead=design.description if design else f"From {counted(len(result.inputs), 'file')}.",
        conclusions=conclusions(result),
        notes=notes(result),
        design=design and design.to_toml(),
        versions=result.provenance["versions"],
    )


def _views(result: Result) -> list["View"]:
    from .views import VIEWS  # with Matplotlib, which `stimuli` and `statistics` don't need

    return [view(result) for view in VIEWS if result.find(view.shows)]
