import subprocess
import sys

import numpy as np
import pytest

from fourcounts import InputError, irt
from fourcounts.irt import compact
from harness.responses import log_likelihood, responses_of, simulate
from tests.conftest import SHARED_DATA

pytestmark = pytest.mark.slow

LSAT_COUNTS = "3 6 2 11 1 1 3 4 1 8 0 16 0 3 2 15 10 29 14 81 3 28 15 80 16 56 21 173 11 61 28 298"


def test_lsat_6_matches_its_published_fit():
    patterns = [[int(digit) for digit in f"{i:05b}"] for i in range(32)]
    fit = irt.fit(np.repeat(patterns, list(map(int, LSAT_COUNTS.split())), axis=0), priors=False)
    assert fit.discrimination == pytest.approx([0.8257, 0.7227, 0.8909, 0.6884, 0.6569], abs=0.005)
    difficulty = [-3.3588, -1.3701, -0.2797, -1.8664, -3.1259]
    assert fit.difficulty == pytest.approx(difficulty, abs=0.005)
    assert fit.log_likelihood == pytest.approx(-2466.653, abs=0.005)
    assert fit.converged
    assert (fit.item_fit > 0.05).all()


@pytest.mark.parametrize("shape", [(1500, 40), (400, 300)])
def test_parameters_are_recovered_within_their_errors(shape):
    responses, slope, difficulty, ability = simulate(*shape)
    responses[np.random.default_rng(1).random(shape) < 0.1] = np.nan
    fit = irt.fit(responses)
    for found, error, truth in (
        (fit.discrimination, fit.discrimination_se, slope),
        (fit.difficulty, fit.difficulty_se, difficulty),
        (fit.ability, fit.ability_se, ability),
    ):
        assert np.corrcoef(found, truth)[0, 1] > 0.85
        assert 0.7 < np.sqrt(np.mean(((found - truth) / error) ** 2)) < 1.3
    exact = log_likelihood(responses, fit.discrimination, fit.difficulty)
    assert fit.log_likelihood == pytest.approx(exact, abs=0.01)
    assert fit.held_out.beats_baseline
    assert fit.dimensions.is_one


@pytest.mark.parametrize("kind", ["1pl", "2pl"])
@pytest.mark.parametrize("axis", [0, 1, None])
def test_shuffled_responses_do_not_beat_the_baseline(kind, axis):
    shuffled = np.random.default_rng(0).permuted(simulate(60, 200)[0], axis=axis)
    assert not irt.fit(shuffled, kind).held_out.beats_baseline


def test_a_dozen_respondents_are_enough_to_beat_it():
    assert irt.fit(simulate(12, 600)[0], "1pl").held_out.beats_baseline


def test_two_abilities_are_noticed():
    responses = np.hstack([simulate(200, 50, seed)[0] for seed in (1, 2)])
    assert not irt.fit(responses).dimensions.is_one


@pytest.mark.parametrize("n_items", [25, 100])
def test_an_item_that_only_the_middling_get_right_misfits(n_items):
    responses, _, _, ability = simulate(600, n_items)
    responses[:, 0] = abs(ability) < 0.6
    p_values = irt.fit(responses).item_fit
    assert p_values[0] < 1e-6
    assert np.mean(p_values[1:] < 0.05) < 0.15


def test_newcomers_are_placed_and_a_stranger_is_flagged():
    responses, _, _, ability = simulate(80, 400)
    fit = irt.fit(responses[:60])
    placed = fit.place([*responses[60:], 1 - responses[0], np.full(400, np.nan)])
    assert np.corrcoef(placed.ability[:20], ability[60:])[0, 1] > 0.97
    assert placed.misfits.tolist() == [False] * 20 + [True, False]
    assert np.isnan(placed.ability[-1])


def test_constant_and_unanswered_items_change_nothing():
    responses = simulate(50, 20)[0]
    plain = irt.fit(responses, "1pl")
    padded = irt.fit(np.hstack([responses, np.tile([0, 1, np.nan], (50, 1))]), "1pl")
    assert padded.n_constant == 2
    assert np.isnan(padded.difficulty[20:]).all()
    assert padded.difficulty[:20] == pytest.approx(plain.difficulty)
    assert len(set(plain.discrimination)) == 1


@pytest.mark.parametrize(
    ("responses", "kind", "message"),
    [
        ([0, 1], "2pl", "respondents × items"),
        ([[0, 1], [1]], "2pl", "one length"),
        ([[0, 2]], "2pl", "row 0, column 1"),
        (np.ones((5, 5)), "2pl", "some got wrong"),
        (np.eye(5), "3pl", "kind"),
    ],
)
def test_bad_input_is_explained(responses, kind, message):
    with pytest.raises(InputError, match=message):
        irt.fit(responses, kind)


def test_a_plain_import_reaches_it():
    subprocess.run([sys.executable, "-c", "import fourcounts; fourcounts.irt.fit"], check=True)


def test_a_compact_set_has_its_size_even_among_equal_items():
    responses = np.tile(simulate(20, 6)[0], 10)
    shares = np.arange(1, 61) / 1830
    chosen = compact.choose(responses, shares, 15)
    assert len(set(chosen.items)) == 15
    assert (chosen.weights > 0).all()
    assert responses[:, chosen.items] @ chosen.weights == pytest.approx(responses @ shares)


@pytest.mark.skipif(not (SHARED_DATA / "llmbar").is_dir(), reason="llmbar is not in ../shared/data")
def test_a_hundred_llmbar_items_beat_random_ones_on_held_out_models():
    names, responses = responses_of(SHARED_DATA / "llmbar")
    shares = np.full(responses.shape[1], 1 / responses.shape[1])
    anchor, _, gp_irt = compact.validate(responses, shares, 100, compact.model_folds(len(names)))
    assert max(anchor.mean_error, gp_irt.mean_error) <= 0.8 * anchor.random_error
