"""A self-contained HTML page, built from top to bottom."""

import base64
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure
from PIL import Image

from ..analysis.section import Condition, label
from .figures.style import lay_out, wrapped
from .formatting import formatted, named

MOST_ROWS = 500
TITLE_SIZE = 10


class Page:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.blocks: list[dict[str, Any]] = []
        self._conditions: dict[Condition, int] = {}

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        if text:
            self.blocks.append({"kind": "text", "text": text})

    def table(self, table: pd.DataFrame, caption: str, folded: bool = False) -> None:
        if not len(table):
            return
        if len(table) > MOST_ROWS:
            caption += f" (the first {MOST_ROWS} of {len(table)} rows; the CSV file has all)"
        text = formatted(table.head(MOST_ROWS))
        numeric = [pd.api.types.is_numeric_dtype(table[name]) for name in text]
        columns = [name.replace("_", " ") for name in text]
        cells = {"columns": columns, "numeric": numeric, "rows": text.to_numpy().tolist()}
        self.blocks.append({"kind": "table", "text": caption, "folded": folded, **cells})

    def figure(self, figure: Figure, name: str, caption: str, condition: Condition = ()) -> None:
        """Save the figure as PDF and PNG, and embed the PNG."""
        if condition:
            title = wrapped(named(condition), figure.get_figwidth(), TITLE_SIZE)
            figure.suptitle(title, size=TITLE_SIZE)
            figure.set_figheight(figure.get_figheight() + 0.2 * len(title.splitlines()))
            number = self._conditions.setdefault(condition, len(self._conditions) + 1)
            name += f"_{number}_" + re.sub(r"[^A-Za-z0-9-]+", "_", label(condition))[:40]
        stem = self.folder / "figures" / name
        stem.parent.mkdir(exist_ok=True)
        lay_out(figure)
        figure.canvas.draw()
        pixels = Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")  # type: ignore[attr-defined]
        with ThreadPoolExecutor(1) as beside:  # compression needs no interpreter
            png = beside.submit(
                pixels.save, stem.with_suffix(".png"), dpi=[figure.dpi] * 2, compress_level=3
            )
            figure.savefig(stem.with_suffix(".pdf"), metadata={"CreationDate": None})
            png.result()
        data = base64.b64encode(stem.with_suffix(".png").read_bytes()).decode()
        width = round(figure.get_figwidth() * 125)
        self.blocks.append(
            {"kind": "figure", "text": caption, "name": name, "data": data, "width": width}
        )

    def write(self, **fields: Any) -> None:
        environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
        html = environment.get_template("page.html").render(blocks=self.blocks, **fields)
        (self.folder / "report.html").write_text(html, "utf-8")
