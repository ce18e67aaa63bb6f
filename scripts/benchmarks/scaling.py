"""Every command and its Python call, at one size and at ten times that size."""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image
from skimage.data import grass

import texture_observer as tob
from scripts.benchmarks.process import COMMAND, timed_process
from scripts.simulation import boundary_people, simulated_person, two_sided_people
from texture_observer.tasks import task_of

TIMER = """
import time, sklearn.svm, torch, texture_observer as tob, texture_observer.report.views
start = time.perf_counter()
{}
print(time.perf_counter() - start)
"""
UNDRAWN = {"items": "unset", "layout": "unset"}
RIVALS = ["count-bias", "amplification", "foveal", "equivalent-noise", "population"]
LITTLE_TRAINING = {"training.sets": 1, "training.examples": 48, "testing.displays": 0}
SMALL_NETWORK = {"network.model": "microsoft/resnet-18"}


class Case(NamedTuple):
    """`command` and `call` are filled in with the size n. `prepare` writes their input files."""

    title: str
    size: int
    command: str
    call: str
    prepare: object = None
    cached: bool = False


def images(height, width):
    def prepare(n):
        Path("images").mkdir()
        for i in range(n):
            pixels = np.pad(
                np.roll(grass(), divmod(i, 40), (0, 1)), [(0, height), (0, width)], "wrap"
            )[:height, :width]
            Image.fromarray(pixels).save(f"images/{i}.png", compress_level=1)

    return prepare


def two_sided(n):
    shown = tob.make_trials(tob.load_design("cain2018"))
    two_sided_people(shown, n, 1600, 0).to_csv("people.csv", index=False)


def one_ensemble(n):
    observer = tob.EfficientObserver(tob.load_design("li2017"), kappa=1)
    boundary_people(observer, n, 0).to_csv("people.csv", index=False)


def people_of(preset, observer, trials):
    """n trials in all, from people with so many each."""

    def prepare(n):
        source = observer(tob.load_design(preset, {"trials": n}))
        shown, responses = simulated_person(source, 0)
        table = task_of(source.design).columns.write(shown).filter(regex="^(item|x|y)_|^probe$")
        table = table.assign(participant=np.arange(n) % (n // trials), response=responses)
        table.round(4).to_csv("people.csv", index=False)

    return prepare


def design(preset, key, **changes):
    return lambda n: Path("d.toml").write_text(
        tob.load_design(preset, changes | {key: n}).to_toml()
    )


def simulated_wyart(n):
    people_of("wyart", tob.LeakyObserver, 400)(n)
    pd.read_csv("people.csv").assign(experiment="simulated").to_csv("wyart.csv", index=False)


def own_displays(n):
    tob.write_stimuli(tob.load_design("cain2018", {"draws": n, "shuffles": 1}), "own")


RUN = "run d.toml", "tob.run('d.toml')"
OWN = "run own/displays.toml", "tob.run('own/displays.toml')"
FILES = "tob.measure_files(['images']"
CASES = [
    Case(
        "statistics, {n} image of 1080×1920",
        1,
        "statistics images",
        FILES + ")",
        images(1080, 1920),
    ),
    Case(
        "statistics, {n} images of 160×208, settings 3, 6, 7",
        300,
        "statistics images --scales 3 --orientations 6 --neighborhood 7",
        FILES + ", 3, 6, 7)",
        images(160, 208),
    ),
    Case(
        "stimuli cain2018, {n} draws",
        2,
        "stimuli d.toml",
        "tob.write_stimuli('d.toml', 'out')",
        design("cain2018", "draws"),
    ),
    Case("run cain2018, {n} draws", 6, *RUN, design("cain2018", "draws")),
    Case("run on files, {n} draws", 3, *OWN, own_displays),
    Case("run on cached files, {n} draws", 3, *OWN, own_displays, cached=True),
    Case("run li2017, {n} trials of 2 items", 100, *RUN, design("li2017", "trials", count=2)),
    Case("run li2017, {n} trials of 8 items", 20_000, *RUN, design("li2017", "trials")),
    Case(
        "run li2017, {n} trials of 100 items",
        1000,
        *RUN,
        design("li2017", "trials", count=100, **UNDRAWN),
    ),
    Case(
        "psychometric, {n} people × 1600",
        20,
        "psychometric people.csv",
        "tob.psychometric('people.csv')",
        two_sided,
    ),
    Case(
        "compare cain2018, {n} people × 1600",
        20,
        "compare cain2018 people.csv",
        "tob.compare('cain2018', 'people.csv')",
        two_sided,
    ),
    Case(
        "compare li2017, {n} people × 1024",
        2,
        "compare li2017 people.csv",
        "tob.compare('li2017', 'people.csv')",
        one_ensemble,
    ),
    *(
        Case(
            f"compare {preset}, {{n}} trials",
            n,
            f"compare {preset} people.csv",
            f"tob.compare('{preset}', 'people.csv')",
            people_of(preset, source, each),
        )
        for preset, source, n, each in [
            ("wyart", tob.LeakyObserver, 100_000, 2000),
            ("hue", tob.TrueMeanObserver, 1440, 360),
        ]
    ),
    Case("run size-probe, {n} trials", 432, *RUN, design("size-probe", "trials")),
    Case(
        "power size-adjustment, {n} runs",
        20,
        "power size-adjustment --runs {n}",
        "tob.power('size-adjustment', runs={n})",
    ),
    Case(
        "sweep variance, {n} seeds of 8 training sets",
        2,
        "sweep d.toml --vary seed={seeds}",
        "tob.sweep('d.toml', dict(seed=range({n})))",
        lambda n: design("variance", "training.sets")(8),
    ),
    Case(
        "power sengupta2024, {n} runs",
        25,
        "power sengupta2024 --runs {n}",
        "tob.power('sengupta2024', runs={n})",
    ),
    *(
        Case(
            f"run {preset}, {{n}} trials, {title}",
            n,
            "run d.toml " + " ".join(f"--observer {name}" for name in names),
            f"tob.run('d.toml', {names})",
            design(preset, "trials", **changes),
        )
        for preset, title, names, n, changes in [
            ("size-probe", "rivals", RIVALS, 2160, {}),
            ("orientation-sequence", "rivals", ["leaky", *RIVALS[-2:]], 4800, {}),
            ("hue", "texture-color", ["texture-color"], 36, LITTLE_TRAINING),
            ("size-adjustment", "network", ["network"], 36, LITTLE_TRAINING | SMALL_NETWORK),
        ]
    ),
    Case(
        "stimuli wyart --separate, {n} trials",
        200,
        "stimuli d.toml --separate leaky,amplification",
        "tob.separate('d.toml', ['leaky', 'amplification'])",
        design("wyart", "trials"),
    ),
    Case(
        "leaderboard wyart, 3 observers, {n} trials",
        4000,
        "leaderboard --study wyart --observer leaky --observer amplification",
        "tob.leaderboard('wyart', ['leaky', 'amplification'])",
        simulated_wyart,
    ),
    Case(
        "synthesize cain2018 --trial 500, {n} steps",
        2,
        "synthesize cain2018 --trial 500 --steps {n} --tolerance 0.001",
        "tob.synthesize_trial('cain2018', 500, steps={n}, tolerance=0.001)",
    ),
    Case(
        "synthesize 160×{n}, 5 steps",
        160,
        "synthesize a.png --steps 5 --size {n}",
        "tob.synthesize(tob.read_image('a.png'), steps=5, size={n})",
        lambda n: Image.fromarray(np.tile(grass(), 4)[:160, :n]).save("a.png"),
    ),
]


def measure(case, n):
    """The command's seconds and megabytes, and the call's seconds without imports or a report."""
    fields = {"n": n, "seeds": ",".join(map(str, range(min(n, 100))))}
    out = {"statistics": "out.npz", "synthesize": "out.png"}.get(case.command.split()[0], "out")
    command = [*COMMAND, *shlex.split(case.command.format(**fields)), "--out", out]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["TEXTURE_OBSERVER_CACHE"] = f"{folder}/cache"
        os.environ["TEXTURE_OBSERVER_DATA"] = folder
        if case.prepare:
            case.prepare(n)
        if case.cached:
            timed_process(command)
        seconds, memory, _ = timed_process(command)
        if not case.cached:
            shutil.rmtree("cache", ignore_errors=True)
        printed = timed_process([sys.executable, "-c", TIMER.format(case.call.format(**fields))])[2]
        os.chdir(tempfile.gettempdir())
    return f"{seconds:.1f} s, {memory:.0f} MB | {float(printed.split()[-1]):.2f} s"


if __name__ == "__main__":
    print("| job at 1× | command | call | command at 10× | call at 10× |\n|---|---|---|---|---|")
    for case in CASES:
        if all(word in case.title for word in sys.argv[1:]):
            small, large = measure(case, case.size), measure(case, 10 * case.size)
            print(f"| {case.title.format(n=case.size)} | {small} | {large} |", flush=True)
