from itertools import pairwise

import numpy as np
import pytest
from conftest import save, simulated_people
from figure_checks import collisions
from matplotlib.figure import Figure
from PIL import Image

import texture_observer as tob
from texture_observer.report.figures.shifts import curves_figure
from texture_observer.report.figures.style import panels, paper_style
from texture_observer.report.page import Page

LONG = "participant_session_2027-01-02_14h03.59.123_"


def people(folder, **options):
    table = simulated_people(people=4, trials=900)
    table["participant"] = LONG + table.participant
    table["what people were told to attend to"] = np.resize(
        ["only the left side of the display", "both sides of the display, equally"], len(table)
    )
    return tob.psychometric(save(table, folder / "people.csv"), jobs=1, **options)


RESULTS = {
    "people": lambda folder: people(folder, by="what people were told to attend to"),
    "weights": lambda _: tob.run(tob.load_design("li2017", {"trials": 256}), "compressive"),
    "adjustments": lambda _: tob.run("size-adjustment", ["true-mean", "equivalent-noise"]),
    "power": lambda _: tob.power(
        "cain2018", ["total-area", "largest-items"], people=[3, 4, 40], trials=[50], runs=2, jobs=1
    ),
}


@pytest.mark.parametrize("name", RESULTS)
def test_no_labels_collide_and_pngs_are_300_dpi(name, tmp_path, monkeypatch):
    found, add_figure = [], Page.figure

    def checked(page, figure, *arguments):
        add_figure(page, figure, *arguments)
        found.extend(collisions(figure))

    monkeypatch.setattr(Page, "figure", checked)
    tob.write_result(RESULTS[name](tmp_path), tmp_path / "out")
    assert not found
    pngs = list(tmp_path.glob("out/figures/*.png"))
    assert pngs and {round(Image.open(png).info["dpi"][0]) for png in pngs} == {300}


def test_collisions_are_noticed():
    figure = Figure((2, 2))
    for x, text in (0.4, "one label"), (0.45, "another"), (0.95, "cut off"):
        figure.text(x, 0.5, text)
    assert collisions(figure) == [("cut off", "the edge"), ("one label", "another")]


def curve_axes(result):
    curves = result["curves"]
    return curves_figure(curves, result["proportions"], list(curves.source.unique()), ("", "")).axes


def test_pse_marks_lie_on_their_curves_and_coinciding_curves_differ(tmp_path):
    steps = tob.run("cain2018", ["total-area", "largest-items", "true-mean"])
    for ax in [*curve_axes(steps), *curve_axes(people(tmp_path))]:
        pairs = [own for own in pairwise(ax.lines) if own[1].get_marker() == "D"]
        assert len(pairs) == len({str(curve._unscaled_dash_pattern) for curve, _ in pairs}) == 4
        for curve, mark in pairs:
            assert np.interp(mark.get_xdata(), *curve.get_data()) == pytest.approx(0.5, abs=1e-6)


def test_only_peoples_points_have_error_bars(tmp_path):
    assert all(len(ax.collections) == 4 for ax in curve_axes(people(tmp_path)))
    assert not curve_axes(tob.run("cain2018", "true-mean"))[0].collections


def test_a_name_with_rare_letters_is_drawn_and_its_fonts_are_embedded(tmp_path):
    def drawn(name):
        with paper_style():
            figure, (ax,) = panels(1)
            ax.set_title(name)
            Page(tmp_path).figure(figure, "one", "")
        return np.asarray(Image.open(tmp_path / "figures" / "one.png"))

    assert (drawn("Ж") != drawn("Ш")).any()
    assert b"/FontFile2" in (tmp_path / "figures" / "one.pdf").read_bytes()
