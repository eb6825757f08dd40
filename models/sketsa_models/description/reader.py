"""Turn a witness's statement into attributes."""

import re

from sketsa_models.description import schema
from sketsa_models.description.reading import Finding, Reading, Span
from sketsa_models.errors import EmptyText, TextTooLong

MAX_CHARACTERS = 20_000

_NOUNS = {
    "hair|rambut": ("hair_length", "hair_texture", "hair_color"),
    "eye|mata": ("eye_size", "eye_color"),
    "skin|kulit": ("skin",),
    "nose|hidung": ("nose_length", "nose_width", "nose_bridge"),
    "face|wajah": ("face_shape",),
    "lip|bibir": ("lips",),
    "chin|dagu": ("chin",),
    "brow|alis": ("brow_thickness", "brow_height"),
    "": ("sex", "facial_hair", "eyewear", "headwear"),
}
_WORDS = {"man": "male", "pria": "male", "woman": "female", "wanita": "female", "hitam": "black", "pendek": "short"}


def read(text: str) -> Reading:
    """Read a description of one person's face."""
    if len(text) > MAX_CHARACTERS:
        raise TextTooLong(f"The description has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if not text.strip():
        raise EmptyText("The description is empty.")
    findings, not_understood = [], []
    for phrase in re.finditer(r"[^,.;]+", text):
        span = Span(phrase.start(), phrase.end(), phrase[0])
        words = [_WORDS.get(word, word) for word in phrase[0].lower().split()]
        names = [name for noun, names in _NOUNS.items() if re.search(noun, phrase[0].lower()) for name in names]
        found = [Finding(name, word, span) for name in names for word in words if word in schema.CHOICES[name]]
        if age := re.search(r"\b([1-9]\d)\b", phrase[0]):
            found.append(Finding("age", [int(age[1])] * 2, span))
        findings += found
        not_understood += [] if found else [span]
    attributes = schema.validate({finding.attribute: finding.value for finding in findings})
    return Reading(text, "en", attributes, findings, not_understood)
