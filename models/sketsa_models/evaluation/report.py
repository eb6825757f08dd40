"""An evaluation's report: report.html with its pictures beside it, and its tables again in figures.json."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from sketsa_models.training.progress import NOT_LOSSES, read_curve

Row = Mapping[str, object]

_STYLE = (
    "body{font:16px/1.5 system-ui;max-width:72rem;margin:2rem auto;padding:0 1rem}img{max-width:100%}figure{margin:0}"
    "table{border-collapse:collapse;margin:1rem 0}td,th{border:1px solid #bbb;padding:.2rem .6rem;text-align:left}"
)


class Report:
    def __init__(self, folder: Path, title: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._title = folder, title
        self._html: list[str] = []
        self._tables: dict[str, Sequence[Row]] = {}

    def table(self, heading: str, rows: Sequence[Row], method: str, first: bool = False) -> None:
        """`first` puts it at the top, for a summary of what follows."""
        self._tables[heading] = rows
        names = list(dict.fromkeys(name for row in rows for name in row))
        head = "".join(f"<th>{escape(name)}</th>" for name in names)
        body = "".join("<tr>" + "".join(f"<td>{_cell(row.get(name, ''))}</td>" for name in names) for row in rows)
        html = f"<h2>{escape(heading)}</h2><p>{escape(method)}</p><table><tr>{head}{body}</table>"
        self._html.insert(0 if first else len(self._html), html)

    def note(self, heading: str, text: str) -> None:
        self._html.append(f"<h2>{escape(heading)}</h2><p>{escape(text)}</p>")

    def picture(self, name: str, picture: Image.Image | Figure, caption: str) -> None:
        (picture.savefig if isinstance(picture, Figure) else picture.save)(self.folder / f"{name}.png")
        text = escape(caption)
        self._html.append(f'<figure><img src="{name}.png" alt="{text}"><figcaption>{text}</figcaption></figure>')

    def loss_curves(self, name: str, trained_in: Path, caption: str) -> None:
        rows = read_curve(trained_in)
        figure = Figure((9, 3.5), layout="constrained")
        axes = figure.subplots()
        for term in dict.fromkeys(term for row in rows for term in row if term not in NOT_LOSSES):
            axes.plot(*zip(*((row["step"], row[term]) for row in rows if term in row), strict=True), label=term)
        axes.set(xlabel="step", ylabel="weighted loss")
        figure.legend(loc="outside right upper")
        self.picture(name, figure, caption)

    def write(self) -> Path:
        (self.folder / "figures.json").write_text(json.dumps(self._tables, indent=1) + "\n", encoding="utf-8")
        title = escape(self._title)
        head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
        (path := self.folder / "report.html").write_text("\n".join([head, f"<h1>{title}</h1>", *self._html]), "utf-8")
        return path


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else escape(str(value))
