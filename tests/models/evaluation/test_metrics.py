import numpy as np
import pytest
from scipy.linalg import sqrtm

from sketsa_models.evaluation.metrics import fid, inception_score, kid, pixel_scores


def test_pixel_scores_of_a_known_error():
    scores = pixel_scores([np.full((32, 32), 190, np.uint8)], [np.full((32, 32), 200, np.uint8)])
    assert scores == pytest.approx({"PSNR": 28.131, "SSIM": 0.9987, "MSE": 100, "NAE": 0.05}, rel=1e-3)


def test_fid_of_fewer_pictures_than_features_is_the_textbook_value():
    a, b = np.random.default_rng(0).normal(size=(2, 10, 40)) * [[[1]], [[2]]]
    ours, theirs = np.cov(a.T), np.cov(b.T)
    expected = ((a.mean(0) - b.mean(0)) ** 2).sum() + np.trace(ours + theirs - 2 * sqrtm(ours @ theirs).real)
    assert fid(a, b) == pytest.approx(expected, rel=1e-4)


def test_kid_is_near_zero_only_for_one_distribution():
    a, b = np.random.default_rng(0).normal(size=(2, 100, 16))
    assert abs(kid(a, b[:80])) < 0.1 < 1 < kid(a + 1, b)


def test_inception_score_counts_the_classes_drawn():
    assert inception_score(20 * np.eye(4)) == pytest.approx(4, rel=1e-3)
    assert inception_score(20 * np.eye(4)[[0, 0, 0]]) == pytest.approx(1)
