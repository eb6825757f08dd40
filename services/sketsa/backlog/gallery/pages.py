"""Writes the gallery. A page holds its cases as data and shows a few at a time, so that its size does not slow it."""

import base64
import hashlib
import math
from itertools import count, islice, takewhile
from pathlib import Path
from typing import Any

import jinja2

from sketsa.backlog.cases import Case
from sketsa.backlog.ledger import Ledger
from sketsa.backlog.output import CASES, FORMAT_VERSION, GALLERY, Output

CASES_A_FILE = 50_000
_HERE = Path(__file__).parent


def write_gallery(output: Output, ledger: Ledger) -> None:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = (_HERE / "gallery.js").read_text(encoding="utf-8")
    names = [_file_name(number) for number in range(1, math.ceil(ledger.counts.total() / CASES_A_FILE) + 1)]
    cards = map(_card, ledger)
    for name in names:
        with output.report(name) as path:
            templates.get_template("gallery.html").stream(
                version=FORMAT_VERSION,
                source=output.source,
                counts=ledger.counts,
                names=names,
                this_name=name,
                cards=islice(cards, CASES_A_FILE),
                script=script,
                script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            ).dump(str(path), "utf-8")
    for left_over in takewhile(Path.exists, (output.folder / _file_name(n) for n in count(len(names) + 1))):
        left_over.unlink()


def _file_name(number: int) -> str:
    return GALLERY if number == 1 else f"{Path(GALLERY).stem}-{number}.html"


def _card(case: Case) -> dict[str, Any]:
    outcome = case.outcome
    card = {
        "id": case.row.case_id,
        "status": outcome.status,
        "place": case.row.place,
        "folder": [CASES, case.folder] if outcome.files else None,
        "faces": sum(name.startswith("photo-") for name in outcome.files),
        "reason": outcome.reason,
        "text": case.row.fields.get("description"),
        "read": outcome.read,
        "unread": "; ".join(outcome.not_understood),
        "notes": " ".join(case.notes + outcome.notes),
    }
    return {key: value for key, value in card.items() if value}
