import numpy as np
import pytest

from sketsa_models.evaluation.metrics import paired_kid
from sketsa_models.evaluation.sketch_to_photo.scores import masked_ssim, rank_one

RNG = np.random.default_rng(0)


def test_kid_is_zero_for_the_same_faces_and_its_interval_excludes_zero_for_shifted_ones():
    features = RNG.normal(size=(40, 16))
    assert paired_kid(features, features) == pytest.approx((0, 0, 0))
    kid, low, high = paired_kid(features + 1, features)
    assert 0 < low < kid < high


def test_ssim_ignores_what_lies_outside_the_matte():
    truth = RNG.integers(0, 256, (64, 64, 3), dtype=np.uint8)
    spoiled, left = truth.copy(), np.tile(np.arange(64) < 24, (64, 1))
    spoiled[:, 32:] = 0
    assert masked_ssim(spoiled, truth, left) == pytest.approx(1)
    assert masked_ssim(spoiled, truth, ~left) < 0.3


def test_a_face_that_was_not_found_is_a_miss():
    gallery = np.eye(4)
    assert rank_one([np.full(4, np.nan), gallery[1], gallery[2], gallery[2]], gallery) == 0.5
