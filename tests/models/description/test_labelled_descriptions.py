import json
from pathlib import Path

import pytest

from sketsa_models.evaluation.reader import score_reader

DATA = Path(__file__).parent / "data"

KNOWN_FAULTS = {
    ("set1-id-058", "eye_size"),  # "golok bermata lebar" is a blade
    ("set1-en-068", "age"),  # "not a day over 30 nor under 25"
    ("set1-en-072", "hair_length"),  # "it" is the hair of an old photo, two clauses back
    ("set1-en-072", "hair_color"),
    ("set3-id-029", "build"),  # "kurs" is a word, so it is not corrected to "kurus"
    ("set3-mix-013", "sex"),  # "istri" is a woman in Sundanese and a wife in Indonesian
    ("set4-en-030", "hair_texture"),  # "hare" is a word, so it is not corrected to "hair"
    ("set4-en-030", "hair_color"),
    ("set4-en-067", "hair_length"),  # "he's had it cut short"
    ("set4-id-065", "marks"),  # the side is given by the witness's hand, in another sentence than the cheek
    ("set4-id-079", "hair_length"),  # "lain" is "not" in Sundanese and "other" in Indonesian
    ("s5-en-59", "build"),  # in "BALD HEAVY GLASSES", the glasses may be heavy
}


@pytest.mark.parametrize("path", sorted(DATA.glob("*.jsonl")), ids=lambda path: path.stem)
def test_labelled_descriptions_have_no_new_faults(path):
    score = score_reader(path)
    assert [fault for fault in score.wrong + score.missed if (fault.example, fault.attribute) not in KNOWN_FAULTS] == []


def test_the_scorer_counts_wrong_absent_missed_and_unlabelled_readings(tmp_path):
    examples = [
        {"id": "right", "text": "blue or green eyes", "expect": {"eye_color": {"any": ["green", "blue"]}}},
        {"id": "too wide", "text": "dark hair", "expect": {"hair_color": "black"}},
        {"id": "absent", "text": "bald", "expect": {}, "absent": ["hair_length"]},
        {"id": "missed", "text": "glasses", "expect": {"jaw": "wide"}},
        {"id": "refused", "text": " ", "expect": {"sex": "male"}},
    ]
    path = tmp_path / "examples.jsonl"
    path.write_text("\n".join(map(json.dumps, examples)), encoding="utf-8")
    score = score_reader(path)
    assert (score.precision, score.strict_precision, score.recall, score.exact) == (1 / 3, 1 / 4, 1 / 4, 1)
