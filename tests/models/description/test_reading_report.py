import pytest

from sketsa_models.description.reader import MAX_CHARACTERS, read
from sketsa_models.errors import EmptyText, TextTooLong


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b\ufeff"])
def test_empty_text_is_refused(text):
    with pytest.raises(EmptyText):
        read(text)


def test_text_is_refused_only_past_the_limit():
    longest = ("He was bald. " * MAX_CHARACTERS)[:MAX_CHARACTERS]
    assert read(longest).attributes["hair_length"] == "bald"
    with pytest.raises(TextTooLong):
        read(longest + " ")


def test_nothing_to_draw_is_left_for_the_caller_to_refuse():
    assert read("It all happened so fast.").attributes == {}


def test_spans_point_into_the_untouched_text():
    text = "Ｍａｌｅ， bl\u200back hair, didn’t have a BEARD"
    reading = read(text)
    assert reading.text == text
    assert [(finding.value, finding.span.text) for finding in reading.findings] == [
        ("male", "Ｍａｌｅ"),
        ("black", "bl\u200back hair"),
        ("none", "BEARD"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He had a hooked nose", ["hooked nose"]),
        ("He was cross-eyed", ["cross-eyed"]),
        ("matanya cekung", ["matanya cekung"]),
        ("He wasn't fat", ["wasn't fat"]),
        ("He was over 40", ["over 40"]),
        ("他很高", ["他很高"]),
        ("Um, well, he was, you know, really bald", []),
    ],
)
def test_description_without_a_value_is_reported_and_filler_is_not(text, words):
    assert texts(read(text).not_understood) == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He was under 30", "under 30"),
        ("He was at most 30", "at most 30"),
        ("He was past 50", "past 50"),
        ("He was 40 or over", "40 or over"),
        ("Man, 40+, bald", "40+"),
        ("He was 40 or older with a beard", "40 or older"),
        ("pria di atas 50", "di atas 50"),
        ("pria umur 50 tahun ke atas berkumis", "50 tahun ke atas"),
        ("pria umur maksimal 30 tahun", "maksimal 30 tahun"),
    ],
)
def test_an_open_ended_age_is_reported_and_not_read_as_its_bound(text, words):
    reading = read(text)
    assert "age" not in reading.attributes
    assert texts(reading.not_understood) == [words]


def test_height_clothes_and_vehicles_are_details():
    reading = read("Bald, 180 cm, a black leather jacket, a tattoo on his arm, in a white van")
    assert texts(reading.other_details) == ["180 cm", "black leather jacket", "tattoo on his arm", "white van"]
    assert reading.not_understood == []


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("no scars or tattoos", ["no scars or tattoos"]),
        ("no hat or gloves", ["no hat or gloves"]),
        ("Tattoos: none", ["Tattoos: none"]),
        ("Any tattoos? No.", ["tattoos? No"]),
        ("I didn't see any tattoos", []),
    ],
)
def test_a_denied_detail_keeps_its_denial(text, details):
    assert texts(read(text).other_details) == details


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("a thin man", "en"),
        ("pria kurus", "id"),
        ("Wonge lemu", "id"),
        ("buukna galing", "id"),
        ("The guy had sawo matang skin and he was tall", "en"),
        ("34", "en"),
    ],
)
def test_the_caption_follows_the_main_language(text, language):
    assert read(text).language == language
