import pytest

from sketsa_models.description.reader import read
from sketsa_models.errors import SeveralSuspects

BALD_MAN = {"sex": "male", "hair_length": "bald"}


@pytest.mark.parametrize(
    "text",
    [
        "I'm 52 and I wear glasses. He was bald.",
        "The victim, a woman of 60 with a ponytail, said the robber was a bald man.",
        "A 78-year-old woman was robbed by a bald man.",
        "Unlike my brother, who has a beard, this man was bald.",
        "The offender punched her and took her glasses. He was bald.",
        "A woman with curly hair helped me. The thief was a bald man.",
        "A bald man pushed a lady in a hat.",
        "A bald man. His T-shirt had a picture of a woman in sunglasses.",
        "Victim: F, 34, blonde\nSuspect: M, bald",
        "Jilbab saya ditarik. Dia laki-laki, botak.",
        "Siti (45), warga Bekasi, dijambret seorang pria botak.",
        "Ciri-ciri korban: perempuan, rambut panjang. Ciri-ciri pelaku: laki-laki, botak.",
        "Menurut korban kepalanya botak, laki-laki.",
        "Two men came in but I only saw one. He was bald.",
    ],
)
def test_only_the_suspect_is_read(text):
    assert read(text).attributes == BALD_MAN


def test_someone_elses_features_are_shown_but_kept_off_the_bulletin():
    reading = read("My wife has long hair and a red coat. The thief was bald.")
    assert [span.text for span in reading.about_others] == ["long hair"]
    assert reading.other_details == reading.not_understood == []


@pytest.mark.parametrize(
    "text",
    [
        "Two men robbed me. The tall one had a beard. The short one was a woman.",
        "The one who helped me was a fat woman. The thief had a beard.",
        "Yang nolong saya ibu-ibu gemuk. Yang jambret berjenggot.",
    ],
)
def test_someone_beside_the_suspect_lends_no_feature(text):
    assert read(text).attributes == {"facial_hair": "beard"}


@pytest.mark.parametrize(
    "text",
    [
        "Two men robbed me. One had a beard, the other was bald.",
        "Suspect 1: male, beard. Suspect 2: female, blond hair.",
        "The first man had a beard. The second man was bald.",
        "A man and a woman, both in their 30s.",
        "The driver was a heavy man and the passenger was a thin woman.",
        "Pelaku dua orang, yang satu berkumis, yang satunya gondrong.",
        "Pelaku pertama botak. Pelaku kedua berjenggot.",
    ],
)
def test_two_described_suspects_are_refused(text):
    with pytest.raises(SeveralSuspects):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "A bald man. His accomplice waited in the car.",
        "He was bald, with a scar on one cheek and a mole on the other.",
        "He was bald. He wore a cap, a red one, and had a knife, a long one, and blue eyes.",
        "Pria botak. Satu lagi, dia berkumis.",
        "Pria botak, yang dipakai topi hitam, yang dibawa pisau, matanya sipit.",
        "He was bald, 30 and thin. Another witness said he was 50 and fat.",
    ],
)
def test_one_described_suspect_is_not_refused(text):
    assert BALD_MAN.items() <= read(text).attributes.items()


def test_one_described_among_several_offenders_asks_for_a_check():
    reading = read("Two men robbed me. I only saw one of them: he was bald.")
    assert reading.attributes["hair_length"] == "bald"
    assert "More than one person" in reading.conflicts[0].message
