"""The figures' font."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib.font_manager import FontEntry, findfont, fontManager

FULL, LEAN = "DejaVu Sans", "Lean DejaVu Sans"
LETTERS = "".join(map(chr, range(32, 256))) + "₂−…βκσ"


@cache
def font_family() -> list[str]:
    """The usual letters of Matplotlib's own font, and then all of it for any others.

    Each PDF embeds a part of its font, and taking that from the whole one is a third of a report's
    time.
    """
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    options = subset.Options(glyph_names=True, legacy_kern=True, name_IDs=["*"])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    with subset.load_font(findfont(FULL), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=LETTERS)
        subsetter.subset(font)
        font.save(folder / "lean.ttf")
    fontManager.ttflist.append(
        FontEntry(fname=str(folder / "lean.ttf"), name=LEAN, size="scalable")
    )
    return [LEAN, FULL]
