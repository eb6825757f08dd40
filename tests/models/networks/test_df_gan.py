import pytest
import torch

from sketsa_models.networks.df_gan import Discriminator, Generator, paper_generator
from sketsa_models.training.finisher.adversary import discriminator_terms


@torch.no_grad()
def test_the_papers_generator_draws_a_frame_from_noise():
    sketches = paper_generator()(torch.randn(1, 100), torch.randn(1, 256))
    assert sketches.shape == (1, 1, 256, 256)
    assert sketches.std() > 0 and sketches.abs().max() <= 1


@torch.no_grad()
def test_the_condition_steers_one_picture_and_leaves_its_neighbor_alone():
    torch.manual_seed(0)
    generator, noise = Generator(3, 2, [8, 8, 8]), torch.randn(2, 3)
    for parameter in generator.parameters():
        parameter.normal_(std=0.1)
    before, after = generator(noise, torch.zeros(2, 2)), generator(noise, torch.tensor([[0.0, 0], [3, 3]]))
    torch.testing.assert_close(after[0], before[0])
    assert not torch.allclose(after[1], before[1], atol=1e-4)


class _Linear:
    """Scores a pair as the picture's sum plus twice the condition's, so that each term can be worked out by hand."""

    def body(self, image):
        return image.flatten(1)

    def score(self, features, condition):
        return features.sum(dim=1) + 2 * condition.sum(dim=1)

    def __call__(self, image, condition):
        return self.score(self.body(image), condition)


def test_the_losses_are_the_papers():
    real, generated = torch.tensor([0.5, -4]).view(2, 1, 1, 1), torch.tensor([-3.0, 1]).view(2, 1, 1, 1)
    terms = discriminator_terms(_Linear(), real, generated, torch.tensor([[0.0], [1]]))
    # Scores: matching 0.5 and -2, generated -3 and 3, mismatched 2.5 and -4. The slope is (1, 2).
    expected = {"real": 3.5 / 2, "generated": 4 / 4, "mismatched": 3.5 / 4, "penalty": 2 * 5**3}
    assert {name: term.item() for name, term in terms.items()} == pytest.approx(expected)


def test_the_discriminator_learns_that_a_picture_must_match_its_condition():
    torch.manual_seed(0)
    discriminator = Discriminator(2, [4, 4], (8, 8))
    adam = torch.optim.Adam(discriminator.parameters(), 0.01)
    real, condition = torch.tensor([1.0, -1]).view(2, 1, 1, 1).expand(2, 1, 8, 8), 3 * torch.eye(2)
    for _ in range(60):
        adam.zero_grad()
        sum(discriminator_terms(discriminator, real, 0 * real, condition).values()).backward()
        adam.step()
    assert discriminator(real, condition).min() > discriminator(real, condition.flip(0)).max() + 1
