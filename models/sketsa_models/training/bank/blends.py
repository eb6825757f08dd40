"""Chooses who is blended with whom, so that the bank holds no one person's face, hair, ears or shape.

The blends reach the bank as ordinary sources.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import cv2
import numpy as np

from sketsa_models.description.schema import CHOICES
from sketsa_models.errors import TrainingFailed
from sketsa_models.imaging.pose import Pose, key_points
from sketsa_models.imaging.shapes import to_bytes
from sketsa_models.training.bank.blending import blend_portraits
from sketsa_models.training.bank.heads import ears_of
from sketsa_models.training.bank.mean_shape import MeanShape
from sketsa_models.training.bank.sources import Source
from sketsa_models.training.config import FaceSpaceConfig
from sketsa_models.training.faces import Face
from sketsa_models.training.files import write_text
from sketsa_models.training.preparation.entries import UNSTATED

MEMBERS = "members.json"
_PARTS = {
    "eyes": "open eyes that look ahead, with no fringe",
    "nose": "no broad smile",
    "mouth": "a closed, unsmiling mouth with no facial hair",
}
_HAIR = ("hair_length", "hair_texture", "hairline")
# What it costs to blend hair across these labels; 1 is an outline that differs by its whole area.
_UNLIKE = {"hair_texture": 0.4, "hairline": 0.25, "sex": 0.3}
_IN_AN_AVERAGE, _AVERAGES_IN_A_GROUP = 10, 4
_EARS, _BARE_HEADS = 3, 6
_OTHERWISE = "Add photos, or keep a release's sketches with --from RELEASE --models sketch_to_photo,framer."

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Members = tuple[Source, ...]


@dataclass(frozen=True)
class Blend(Source):
    """It may lead the parts that all of its members may. A head's blend leads none."""

    lends: tuple[str, ...] = ()

    @property
    def parts(self) -> list[str]:  # type: ignore[override]
        return list(self.lends)

    @property
    def is_neutral(self) -> bool:
        return bool(self.lends) and self["mouth"] == "closed"


class Blender:
    """Refuses at once a set of people that no face space can be made from. Blends are written under `folder`."""

    def __init__(self, config: FaceSpaceConfig, sources: Sequence[Source], seed: int, folder: Path) -> None:
        self._config, self._size, self._folder = config, config.people_per_blend, folder
        self._rng = np.random.default_rng(seed)
        self._members: dict[str, list[str]] = {}
        labelled = [source for source in sources if source["sex"] and source.face.name not in config.unfit.split()]
        donors = [source for source in labelled if source.parts]
        self._groups = _groups(donors, self._size)
        hairy = grouped((s for s in labelled if s.lends_hair), lambda s: s["hair_length"])
        self._hairy = [
            s for length in CHOICES["hair_length"][2:] if _people(hairy[length]) >= self._size for s in hairy[length]
        ]
        self._check(donors)
        neutral = in_turn(([s for s in group if s.is_neutral] for group in self._groups.values()), 4 * config.max_faces)
        self._shape = MeanShape(np.stack([_in_frame(source) for source in neutral]))

    def _check(self, donors: Sequence[Source]) -> None:
        for sex in CHOICES["sex"]:
            if (count := _people(s for s in donors if s["sex"] == sex)) <= self._size:
                raise TrainingFailed(
                    f"Text to sketch needs {self._size + 1} {sex} people who face the camera without glasses, and "
                    f"the training photos show {count}. {_OTHERWISE}"
                )
        for part, looks in _PARTS.items():
            if all(_people(s for s in group if part in s.parts) < self._size for group in self._groups.values()):
                raise TrainingFailed(
                    f"Text to sketch needs {self._size} people of one sex and appearance with {looks}. {_OTHERWISE}"
                )
        if not self._hairy:
            raise TrainingFailed(
                f"Text to sketch needs {self._size} people with hair of one length, all of it in the picture, and "
                f"no headwear or glasses. {_OTHERWISE}"
            )

    def averages(self) -> list[Face]:
        """For each group, a few means of up to ten people of about one age."""
        chosen: dict[frozenset[str], tuple[Members, str]] = {}
        for (_, appearance), group in self._groups.items():
            for age in np.quantile([int(s["age"]) for s in group], np.linspace(0.1, 0.9, _AVERAGES_IN_A_GROUP)):
                costs = [abs(int(s["age"]) - age) + 12 * ("mouth" not in s.parts) for s in group]
                members = _nearest(group, costs, max(self._size, min(_IN_AN_AVERAGE, _people(group) // 2)))
                chosen[frozenset(member.face.name for member in members)] = members, appearance
        return [self._blend("average", *entry).face for entry in chosen.values()]

    def sources(self) -> tuple[FaceSpaceConfig, list[Source]]:
        """The blended faces and heads, and settings that name those heads and their ears."""
        casts = in_turn(map(self._face_casts, self._groups), self._config.max_faces)
        faces = [self._blend("face", members, appearance) for members, appearance in casts]
        heads = [self._blend("head", members, members[0]["appearance"]) for members in self._head_casts()]
        styles = grouped(heads, lambda head: " ".join(filter(None, (head[name] for name in _HAIR))))
        short = [head for head in heads if head["hair_length"] == "short"] or heads
        # Of a bald or shaved head only the ears come from a source.
        styles["bald"] = styles["shaved"] = in_turn(grouped(short, lambda head: head["sex"]).values(), _BARE_HEADS)
        ears = sorted(short, key=lambda head: -ears_of(head, self._shape).mask.sum())[:_EARS]
        named = {words: " ".join(head.face.name for head in group) for words, group in styles.items()}
        settings = self._config.model_copy(update={"heads": named, "ears": [head.face.name for head in ears]})
        return settings, [*faces, *heads]

    def _face_casts(self, key: tuple[str, str]) -> Iterator[tuple[Members, str]]:
        """Each face in turn, with others of about its age that may lead the same parts and have been used least."""
        group = [self._groups[key][number] for number in self._rng.permutation(len(self._groups[key]))]
        group.sort(key=lambda source: -len(source.parts))
        # One blend for each part comes first, so that the limit cannot leave a part without any.
        wanted = [([s for s in group if part in s.parts], part) for part in _PARTS]
        anchors = [(able[0], [part]) for able, part in wanted if able] + [(source, source.parts) for source in group]
        used: Counter[str] = Counter()
        made = set()
        for anchor, parts in anchors:
            costs = self._rng.gumbel(size=len(group)) + [
                100 * sum(part not in s.parts for part in parts) + 4 * len({*anchor.parts} - {*s.parts})
                + abs(int(s["age"]) - int(anchor["age"])) / 3 + used[s.face.name] - 1000 * (s is anchor)
                for s in group
            ]  # fmt: skip
            members = _nearest(group, costs, self._size)
            names = frozenset(member.face.name for member in members)
            if names not in made and _common_parts(members):
                made.add(names)
                used.update(names)
                yield members, key[1]

    def _head_casts(self) -> list[Members]:
        """Each head, with those whose hair lies most like its own."""
        kinds = grouped(self._hairy, lambda s: (s["sex"], *(s[name] for name in _HAIR))).values()
        pool = grouped(anchors := in_turn(kinds, 4 * self._config.max_heads), lambda s: s["hair_length"])
        outlines = {s.face.name: cv2.resize(s.portrait().hair, (32, 32), interpolation=cv2.INTER_AREA) for s in anchors}
        casts: dict[frozenset[str], Members] = {}
        for anchor in anchors:
            own, others = outlines[anchor.face.name], pool[anchor["hair_length"]]
            costs = [
                np.abs(outlines[s.face.name] - own).sum() / (own.sum() + 1)
                + sum(weight * (s[name] != anchor[name]) for name, weight in _UNLIKE.items())
                for s in others
            ]  # fmt: skip
            if len(members := _nearest(others, costs, self._size)) == self._size:
                casts.setdefault(frozenset(member.face.name for member in members), members)
        return list(casts.values())[: self._config.max_heads]

    def _blend(self, kind: str, members: Members, appearance: str) -> Blend:
        name = f"{kind}-{len(self._members):04}"
        self._members[name] = [member.face.name for member in members]
        write_text(self._folder / MEMBERS, json.dumps(self._members))
        landmarks = np.mean([_in_frame(member) for member in members], axis=0)
        if kind == "face":
            # A mean of shapes is nearer the mean shape than any face is, and composites would vary too little.
            group = self._groups[members[0]["sex"], appearance]
            usual = np.mean([_in_frame(source) for source in group[:: 1 + len(group) // 40]], axis=0)
            landmarks = usual + (landmarks - usual) * np.float32(np.sqrt(len(members)))
        face = Face(self._folder, _labels(members) | {"id": name, "appearance": appearance}, landmarks)
        portrait = blend_portraits(members, landmarks, self._shape.controls)
        face.save(to_bytes(portrait.photo), to_bytes(portrait.matte))
        portrait.save(path := self._folder / f"{name}.npy")
        return Blend(face, path, _common_parts(members) if kind == "face" else ())


def in_turn(groups: Iterable[Iterable[Item]], limit: int) -> list[Item]:
    """Takes from each group in turn, so that a limit never thins a group that is already thin."""
    return list(islice((item for turn in zip_longest(*groups) for item in turn if item), limit))


def _groups(donors: Sequence[Source], size: int) -> dict[tuple[str, str], list[Source]]:
    """By sex and appearance. People of appearances too rare to blend are pooled, and their blends claim none."""
    by_label = grouped(donors, lambda source: (source["sex"], source["appearance"]))
    rare = {key for key, group in by_label.items() if _people(group) < size}
    groups = grouped(donors, lambda s: (s["sex"], UNSTATED if (s["sex"], s["appearance"]) in rare else s["appearance"]))
    return {key: groups[key] for key in sorted(groups) if _people(groups[key]) >= size}


def grouped(sources: Iterable[Source], key: Callable[[Source], Key]) -> dict[Key, list[Source]]:
    groups = defaultdict(list)
    for source in sources:
        groups[key(source)].append(source)
    return groups


def _people(sources: Iterable[Source]) -> int:
    return len({source.face.person for source in sources})


def _nearest(sources: Sequence[Source], costs: Sequence[float] | np.ndarray, count: int) -> Members:
    """The cheapest photos of different people."""
    chosen: dict[str, Source] = {}
    for number in np.argsort(costs, kind="stable"):
        chosen.setdefault(sources[number].face.person, sources[number])
        if len(chosen) == count:
            break
    return tuple(chosen.values())


def _common_parts(members: Members) -> tuple[str, ...]:
    return tuple(part for part in members[0].parts if all(part in member.parts for member in members))


def _labels(members: Members) -> dict[str, str]:
    """The commonest word for each label; for hair, only one that most of them share."""
    labels = {}
    for name in members[0].face.labels.keys() - {"person"}:
        word, count = Counter(member[name] for member in members).most_common(1)[0]
        labels[name] = word if name not in _HAIR or 2 * count > len(members) else ""
    means = {name: str(round(fmean(float(member[name]) for member in members))) for name in ("age", "yaw", "pitch")}
    return labels | means | {"mouth": "closed" if all(member.is_neutral for member in members) else "open"}


def _in_frame(source: Source) -> np.ndarray:
    """A photo that was nearly in the frame has not been moved into it."""
    points = Pose.of(key_points(source.face.landmarks)).to_frame(source.face.landmarks @ np.array([1, 1j]))
    return np.stack([points.real, points.imag], axis=1).astype(np.float32)
