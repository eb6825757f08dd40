import pytest

from sketsa_models.description.reader import read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("brwon hiar", {"hair_color": "brown"}),
        ("moustahce", {"facial_hair": "mustache"}),
        ("sunglases", {"eyewear": "sunglasses"}),
        ("kmis", {"facial_hair": "mustache"}),
        ("rhng lebar", {"jaw": "wide"}),
        ("gemuuuk", {"build": "heavy"}),
        ("lk2", {"sex": "male"}),
        ("brengosen", {"facial_hair": "mustache"}),
    ],
)
def test_typos_abbreviations_and_affixes_are_read(text, expected):
    assert read(text).attributes == expected


def test_a_corrected_word_is_uncertain():
    assert read("moustahce").findings[0].uncertain


@pytest.mark.parametrize(
    "word",
    "board heard bears blind bold hate hated stock scaring unmarked blues kursus murah gempa kepiting solat".split(),  # noqa: SIM905
)
@pytest.mark.parametrize("pattern", ["{}", "{} hair", "rambut {}"])
def test_an_ordinary_word_is_never_corrected_into_a_feature(word, pattern):
    assert read(pattern.format(word)).attributes == {}
