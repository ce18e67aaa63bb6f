"""Methods paragraphs, written from the settings that were actually used."""

from collections.abc import Iterable, Iterator

from ..analysis.psychometric import RESAMPLES
from ..design import Design
from ..experiments import Result
from ..images.pooling import DEFAULT_SIZES


def methods(result: Result) -> list[str]:
    design, observers = result.design, result.settings.get("observers", {})
    paragraphs = [" ".join(_stimuli(design)), " ".join(design.assumptions)] if design else []
    if design and any(name.startswith("texture-") for name in observers):
        paragraphs.append(" ".join(_texture(design)))
    given = [
        f"{name} ({', '.join(f'{key} = {value:g}' for key, value in parameters.items())})"
        for name, parameters in observers.items()
        if parameters
    ]
    if given and not (result.command == "compare" and design and design.ensemble):
        paragraphs.append(
            f"Parameters that were set, not fitted, for the simulated answers: {'; '.join(given)}."
        )
    return [*filter(None, paragraphs), " ".join(_analysis(result))]


def _list(values: Iterable[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def _stimuli(design: Design) -> Iterator[str]:
    if task := design.comparison:
        pairs, types = task.judged_pairs, ", ".join(f"{a}&{b}" for a, b in task.set_sizes)
        total = len(task.set_sizes) * len(pairs) * task.draws * task.shuffles
        yield f"The design has {total} trials: set sizes {types}, at {len(pairs)} levels, with the"
        yield f"judged {task.judge} between {pairs.min():.4g} and {pairs.max():.4g}."
        if task.sd or task.cv or task.mean:
            spread = (
                f"an SD of {task.sd:g}" if task.sd else f"an SD of {task.cv or 0:.0%} of the mean"
            )
            fixed = f"a mean of {task.mean:g}" if task.mean else spread
            yield f"Sizes were uniform draws, standardized to {fixed}, and lay between"
            yield f"{task.bounds[0]:g} and {task.bounds[1]:g}."
    elif ensemble := design.ensemble:
        yield f"The design has {ensemble.trials} trials of {ensemble.count} items, with means of"
        yield f"{_list(ensemble.means)} from a boundary at {ensemble.boundary:g}, and SDs of"
        yield f"{_list(ensemble.sds)}."
        if len(ensemble.modes) > 1:
            yield f"Each item came from a mode at {_list(ensemble.modes)} from the mean."
        yield (
            "Ensembles were standardized."
            if ensemble.standardize
            else "Items were drawn independently."
        )
        yield f"The mean was above the boundary with probability {ensemble.prior_above:g}."
    elif design.images:
        yield f"The displays are the images listed in {design.images.table.name}, converted to"
        yield "gray."
    if design.items and design.layout:
        height, width = design.display.shape
        yield f"Each panel was {width} × {height} pixels, with {design.items.kind} items on a"
        yield f"{design.layout.kind} layout and a background of {design.display.background}."


def _texture(design: Design) -> Iterator[str]:
    pooling, texture = design.pooling, design.texture
    size = pooling.size or DEFAULT_SIZES[pooling.kind]
    regions = {
        "hemifield": "one pooling region",
        "grid": f"a {pooling.rows} × {pooling.columns} grid of windowed pooling regions",
        "eccentric": f"overlapping round pooling regions, {pooling.scaling:g} times their "
        "eccentricity wide",
    }[pooling.kind]
    yield f"For the texture observers each ensemble was covered by {regions},"
    yield "at its native size." if size == "native" else f"scaled to fit {size} × {size} pixels."
    yield f"Portilla–Simoncelli statistics had {texture.scales} scales, {texture.orientations}"
    yield f"orientations and a neighborhood of {texture.neighborhood}."
    if (texture.only, texture.without) != ("all", "none"):
        yield f"Families read: {texture.only}; left out: {texture.without}."
    yield f"A linear SVM (C = 1) read the {texture.features} statistics"
    if design.two_sided:
        yield "of one side minus the other's, and saw each training trial in both orders."
    elif design.ensemble or (design.images and design.images.reference):
        yield "of the display minus those of a display at the boundary."
    else:
        yield "of the display."
    if design.comparison:
        yield f"It learned from trials with equal set sizes and a {design.training.ratio:g}:1"
        yield "ratio, none of which was tested."
    elif design.ensemble:
        yield f"It learned from {design.training.examples} separate trials at the easiest means."
    else:
        yield "It learned from the trials marked for training, none of which was tested."


def _analysis(result: Result) -> Iterator[str]:
    settings, tables = result.settings, result.tables
    if result.design and result.design.ensemble:
        yield f"Weights are from a {settings.get('link', 'logistic')} regression of choices or"
        yield "probabilities on the sorted values (by rank), or on the sum of the values in each"
        yield "of 8"
        yield "bins. The contrast is the mean weight of the middle half minus that of the rest."
    else:
        yield "Shifts are b2/b1 in P = λ/2 + (1 − λ)·Φ(b0 + b1·level + b2·log₂ count ratio),"
        yield "fitted by"
        yield "maximum likelihood; the side preference is b0/b1."
        if result.command in ("psychometric", "compare"):
            yield "People's lapse rate λ was " + (
                "fitted." if settings["lapse"] is None else f"fixed at {settings['lapse']:g}."
            )
            yield f"A person's 95% interval is from {RESAMPLES} parametric bootstrap samples. The"
            yield "group"
            yield "is the pooled fit, with a bootstrap over people."
        if result.command in ("run", "compare", "sweep"):
            yield "Observers have no lapses, and their intervals are from a bootstrap over"
            yield "displays."
            yield "Where choices are a step, the tested levels only bracket the shift, and its"
            yield "value is"
            yield "where the mean decision value crosses zero."
    if "fits" in tables:
        yield "Each observer was fitted to each person by maximum likelihood, with Wald intervals."
        if "cv_log_likelihood" in tables["fits"]:
            yield "An observer without noise of its own was given only decision noise, a side"
            yield "preference"
            yield "and lapses (and its k, if it has one). Cross-validation had 5 folds within"
            yield "each person."
    if "power" in tables:
        yield f"Each point is {settings['runs']} simulated experiments, with decision noise of"
        yield f"{settings['noise']:g}, a lapse rate of {settings['lapse']:g}, and an SD of"
        yield f"{settings['spread']:g} between people's shifts."
    yield f"The seed was {settings['seed']}."
