import json
from dataclasses import replace

import numpy as np
import pytest

from sketsa_models.errors import TrainingFailed
from sketsa_models.imaging import mesh
from sketsa_models.imaging.pencil import relative_gray
from sketsa_models.imaging.shapes import blur, to_bytes
from sketsa_models.training.bank.blending import blend_portraits
from sketsa_models.training.bank.blends import MEMBERS, Blender
from sketsa_models.training.bank.sources import Source
from sketsa_models.training.config import FaceSpaceConfig
from sketsa_models.training.faces import load_faces

CONFIG = FaceSpaceConfig(people_per_blend=2, max_faces=4, max_heads=1)


@pytest.fixture
def sources(run):
    faces = load_faces(run.folder / "faces", "train")
    return [Source(face, run.folder / "portraits" / f"{face.name}.npy") for face in faces]


def relabelled(sources, **labels):
    return [replace(each, face=replace(each.face, labels=each.face.labels | labels)) for each in sources]


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ({"sex": "male"}, "3 female people"),
        ({"person": "one"}, "photos show 1"),
        ({"facial_hair": "beard"}, "no facial hair"),
        ({"headwear": "hijab"}, "hair of one length"),
    ],
)
def test_a_lopsided_set_is_refused_with_what_it_lacks(sources, tmp_path, labels, reason):
    with pytest.raises(TrainingFailed, match=reason):
        Blender(CONFIG, relabelled(sources, **labels), 0, tmp_path)


def test_many_photos_of_one_person_do_not_make_a_blend(sources, tmp_path):
    doubles = [replace(each, face=replace(each.face, landmarks=each.face.landmarks + 0.1)) for each in sources]
    Blender(CONFIG, [*sources, *doubles], 0, tmp_path).sources()
    people = {each.face.name: each.face.person for each in sources}
    assert {
        len({people[name] for name in names}) for names in json.loads((tmp_path / MEMBERS).read_text()).values()
    } == {2}


def test_an_appearance_of_one_person_is_claimed_by_no_blend(sources, tmp_path):
    rare = [*relabelled(sources[:1], appearance="african"), *relabelled(sources[1:], appearance="european")]
    assert {face.labels["appearance"] for face in Blender(CONFIG, rare, 0, tmp_path).averages()} == {"european"}


def test_a_blend_takes_about_as_much_from_each_member(sources):
    members, controls = sources[:3], [*mesh.OUTLINE[::3], 33, 133, 263, 362, 2, 61, 291]

    def detail(chosen):
        photo = blend_portraits(chosen, members[0].face.landmarks, controls).photo
        return ((gray := np.log(relative_gray(to_bytes(photo)))) - blur(gray, 3))[135:205, 95:160].ravel()

    shares = np.linalg.lstsq(np.stack([detail([member]) for member in members], axis=1), detail(members))[0]
    assert shares == pytest.approx([1 / 3] * 3, abs=0.1)


def test_a_scar_that_one_member_has_is_not_in_the_blend(sources, tmp_path):
    members, portrait = sources[:4], sources[0].portrait()
    portrait.photo[140:165, 92:94] *= 0.3
    portrait.save(tmp_path / "scarred.npy")
    plain, scarred = (
        blend_portraits([first, *members[1:]], first.face.landmarks, mesh.OUTLINE).photo[145:160, 92:94].mean()
        for first in (members[0], replace(members[0], portrait_path=tmp_path / "scarred.npy"))
    )
    assert scarred > 0.87 * plain  # a plain mean leaves about 0.7
