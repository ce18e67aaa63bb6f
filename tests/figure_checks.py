"""What can be told of a figure without looking at it."""

from itertools import combinations

from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

SLACK = 1.5
"""In points. A text's box is a little larger than its ink."""


def drawn_texts(figure):
    texts = [*figure.texts, *(t for own in figure.legends for t in [*own.texts, own.get_title()])]
    for ax in figure.axes:
        texts += [ax.title, ax._left_title, *ax.texts]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            labels = [
                label for tick in axis._update_ticks() for label in (tick.label1, tick.label2)
            ]
            texts += [axis.label, axis.offsetText, *labels]
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def outline(text, figure):
    """Its box as a path, turned as the text is."""
    angle, box = text.get_rotation(), text.get_window_extent()
    text.set_rotation(0)
    width, height = text.get_window_extent().size - 2 * SLACK * figure.dpi / 72
    text.set_rotation(angle)
    shape = Affine2D().translate(-0.5, -0.5).scale(max(width, 1), height).rotate_deg(angle)
    return Path.unit_rectangle().transformed(shape.translate(*box.corners().mean(axis=0)))


def collisions(figure):
    """Texts that overlap, or that the edge cuts."""
    figure.draw_without_rendering()
    outlines = [(text.get_text(), outline(text, figure)) for text in drawn_texts(figure)]
    boxed = [
        (text, path, Bbox([path.vertices.min(0), path.vertices.max(0)])) for text, path in outlines
    ]
    cut = [
        (text, "the edge")
        for text, _, box in boxed
        if not all(figure.bbox.contains(*corner) for corner in box.corners())
    ]
    return cut + [
        (a[0], b[0])
        for a, b in combinations(boxed, 2)
        if a[2].overlaps(b[2]) and a[1].intersects_path(b[1])
    ]
