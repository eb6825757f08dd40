import pytest

from sketsa_models.description.reader import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no beard, glasses or hat", {"facial_hair": "none", "eyewear": "none", "headwear": "none"}),
        ("no beard, glasses", {"facial_hair": "none", "eyewear": "glasses"}),
        ("tanpa kumis dan jenggot", {"facial_hair": "none"}),
        ("Glasses: no", {"eyewear": "none"}),
        ("kacamata nggak pakai", {"eyewear": "none"}),
        ("not fat, very thin", {"build": "thin"}),
        ("neither fat nor thin", {"build": "medium"}),
        ("never took off the helmet", {"headwear": "helmet"}),
        ("I'll never forget those blue eyes", {"eye_color": "blue"}),
        ("the hair wasn't long", {}),
    ],
)
def test_a_denial_reaches_what_it_is_about(text, expected):
    assert read(text).attributes == expected


@pytest.mark.parametrize(
    "text",
    [
        "I didn't see a beard",
        "I couldn't tell if there were glasses",
        "Glasses, I don't remember",
        "a beard, maybe not",
        "Pakai kacamata atau tidak, saya lupa",
        "Rambut: tidak diketahui",
        "Was there a beard? I didn't notice.",
        "used to have a beard",
    ],
)
def test_not_knowing_is_not_none(text):
    assert read(text).attributes == {}


def test_a_question_holds_only_as_it_is_answered():
    text = "Q: Any beard? A: No.\nQ: Glasses? A: Yes.\nQ: Was the hair long or short? A: Short."
    assert read(text).attributes == {"hair_length": "short", "facial_hair": "none", "eyewear": "glasses"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hair was black, no wait, brown", {"hair_color": "brown"}),
        ("rambutnya lurus, eh bukan, keriting", {"hair_texture": "curly"}),
        ("At first I thought 25 years old, but more like 40 to 45", {"age": [40, 45]}),
        ("a man, sorry, a woman", {"sex": "female"}),
        ("a beard. Actually a mustache too", {"facial_hair": "beard", "upper_lip": "mustache"}),
    ],
)
def test_the_corrected_value_stands(text, expected):
    reading = read(text)
    assert (reading.attributes, reading.conflicts) == (expected, [])


@pytest.mark.parametrize(
    ("text", "attribute", "values"),
    [
        ("blue or green eyes", "eye_color", ["blue", "green"]),
        ("not sure if the eyes were blue or green", "eye_color", ["blue", "green"]),
        ("dark hair", "hair_color", ["black", "brown"]),
        ("rambutnya lurus atau ikal", "hair_texture", ["straight", "wavy"]),
    ],
)
def test_alternatives_are_an_uncertain_list(text, attribute, values):
    reading = read(text)
    assert reading.attributes == {attribute: values}
    assert all(finding.uncertain for finding in reading.findings)


def test_a_hedge_marks_only_its_own_finding():
    findings = read("Bald. Maybe a mustache.").findings
    assert [(finding.attribute, finding.uncertain) for finding in findings] == [
        ("hair_length", False),
        ("facial_hair", True),
    ]


@pytest.mark.parametrize(
    ("text", "attribute", "words"),
    [
        ("Blue eyes. Tall. Brown eyes.", "eye_color", ["Blue eyes", "Brown eyes"]),
        ("Bald, with long hair", "hair_length", ["Bald", "long hair"]),
        ("No beard. A thick beard.", "facial_hair", ["beard", "beard"]),
        ("Umur 25 tahun. Usia 60 tahun.", "age", ["25 tahun", "60 tahun"]),
        ("The suspect is a man. She had a cap.", "sex", ["man", "She"]),
        ("No scars. A scar on the chin.", "marks", ["scars", "scar"]),
    ],
)
def test_neither_side_of_a_contradiction_is_chosen(text, attribute, words):
    reading = read(text)
    [conflict] = reading.conflicts
    assert attribute not in reading.attributes
    assert (conflict.attributes, [span.text for span in conflict.spans]) == ([attribute], words)
