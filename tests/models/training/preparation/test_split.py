from collections import defaultdict

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sketsa_models.training.preparation.split import THUMBNAIL, copies, split_people

ROWS = st.lists(st.tuples(st.sampled_from("abcdefghij"), st.sampled_from(["", "", "train", "test"])), min_size=1)


@settings(derandomize=True, deadline=None)
@given(ROWS, st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), max_size=4))
def test_no_person_and_no_picture_is_in_both_splits_and_someone_is_held_out(rows, links):
    same = [(first % len(rows), second % len(rows)) for first, second in links]
    sides = [side for _, side in split_people(*zip(*rows, strict=True), same, 0.2, range(len(rows)))]
    of_person = defaultdict(set)
    for (person, wish), side in zip(rows, sides, strict=True):
        of_person[person].add(side)
        assert wish != "test" or side == "test"
    assert all(len(each) == 1 for each in of_person.values()) and "test" in sides
    assert all(sides[first] == sides[second] for first, second in same)


def test_people_keep_their_side_when_more_are_added():
    people = [str(number) for number in range(1000)]
    few, many = (split_people(people[:count], [""] * count, [], 0.15, range(count)) for count in (100, 1000))
    assert few == many[:100] and 120 < sum(side == "test" for _, side in many) < 180


def test_copies_are_found_across_blocks_also_when_mirrored():
    thumbnails = np.random.default_rng(0).integers(-100, 100, (1100, THUMBNAIL, THUMBNAIL), np.int8)
    thumbnails[1050], thumbnails[9], thumbnails[20:22] = thumbnails[3] // 2, thumbnails[7, :, ::-1], 0
    assert sorted(copies(thumbnails.reshape(1100, -1))) == [(3, 1050), (7, 9)]
