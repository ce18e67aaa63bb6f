import os
import resource
import subprocess
import sys

import pytest
from conftest import IMAGES, RESPONSES

from texture_observer.cli.options import read_values


def command(*arguments, options=(), **process):
    line = [sys.executable, *options, "-m", "texture_observer", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, **{"text": True} | process)


def test_help_answers_without_the_heavy_libraries():
    done = command("--help", options=["-X", "importtime"])
    assert "psychometric" in done.stdout and "typer" in done.stderr
    assert "torch" not in done.stderr and "pandas" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "cain218"], "Did you mean 'cain2018'"),
        (["run", "missing.toml"], "missing.toml: No such file"),
        (["run", "cain2018", "--observer", "texture-ful"], "Did you mean 'texture-full'"),
        (["run", "cain2018", "--set", "sd"], "KEY=VALUE"),
        (["run", "cain2018", "--device", "cuda:9"], "isn't there"),
        (["run", "faces"], "--set items.folder=PATH"),
        (["psychometric", RESPONSES / "reversed-keys.csv"], "swapped"),
        (["power", "li2017", "--measure", "shift"], "unknown measure"),
        (["run", "cain2018", "--link", "nonsense"], "unknown link"),
        (["run", "cain2018", "--link", "probit"], "--link has no effect"),
        (["compare", "li2017", RESPONSES / "relative.csv", "--lapse", "7"], "below 1"),
        (["compare", "li2017", RESPONSES / "relative.csv", "--margin", "0.2"], "--margin has no"),
        (["run", "li2017", "--jobs", "0"], "at least 1"),
        (["run", "li2017", "--scales", "3"], "texture.scales has no effect"),
        (["sweep", "cain2018", "--vary", "sd=9,12", "--set", "sd=5"], "given twice"),
        (["sweep", "cain2018", "--vary", "sd=9,12", "--set", "fovea=0.2"], "fovea has no effect"),
        (["stimuli", "li2017", "--set", "kappa=2"], "doesn't change the stimuli"),
        (["statistics", IMAGES / "gray8.png"], ".npz, .mat or .csv"),
        (["synthesize", "cain2018"], "add --trial N"),
        (["synthesize", IMAGES / "gray8.png", "--trial", "1"], "--trial has no effect"),
        (["synthesize", "cain2018", "--trial", "1", "--size", "64"], "--size has no effect"),
        (["synthesize", "cain2018", "--trial", "1", "--set", "k=2"], "doesn't change what is seen"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(arguments, message, tmp_path):
    done = command(*arguments, "--out", tmp_path / "out")
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_batch_with_a_damaged_image_fails_but_keeps_its_work(tmp_path):
    done = command("statistics", IMAGES, "--out", tmp_path / "out.csv")
    assert done.returncode == 1 and "truncated.png" in done.stderr and "224×224" in done.stdout
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 11


def test_values_to_vary_may_be_numbers_words_or_lists():
    assert read_values(["a=1,2.5", "b=raw,z-scored", "c=64,native", "d=[[6,12]],[[3,12]]"]) == {
        "a": [1, 2.5],
        "b": ["raw", "z-scored"],
        "c": [64, "native"],
        "d": [[[6, 12]], [[3, 12]]],
    }


def under_2_gb():
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "run cain2018 --set pooling.kind=grid --set rows=16 --set columns=16 --set "
            "pooling.size=4096",
            "limit",
        ),
        ("power cain2018 --set draws=2000 --people 5000 --trials 50", "limit"),
        ("run cain2018 --set pooling.size=4096 --set orientations=16", "out of memory"),
    ],
)
def test_too_much_for_the_memory_is_a_short_error(arguments, message, tmp_path):
    done = command(*arguments.split(), "--out", tmp_path / "out", preexec_fn=under_2_gb)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


def test_output_in_windows_1252_keeps_its_minus_signs(tmp_path):
    arguments = "run", "cain2018", "--set", "draws=1", "--observer", "true-mean", "--out", tmp_path
    done = command(*arguments, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, encoding="cp1252")
    assert done.returncode == 0 and "-0.125" in done.stdout
