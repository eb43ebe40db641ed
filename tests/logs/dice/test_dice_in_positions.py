"""With the rules, the audit sees dice that are even overall but suit the positions."""

import numpy as np
import pytest
from scipy.stats import binom

import ludosim
from ludosim import InputError, Rules, audit_dice, read_games
from ludosim.logs.dice.positions import chance_of_so_far_off
from ludosim.plumbing.notices import ResultWarning
from simulated_logs import allows_a_capture, log_of, random_pairs, simulated_log

RULES = Rules(players=2)


@pytest.fixture(scope="module")
def fair():
    return simulated_log(RULES, random_pairs(20, 100, seed=1), seed=1)


@pytest.mark.slow
def test_a_player_with_too_many_captures_is_caught():
    def paying(batch, players):
        return 1 + 0.5 * allows_a_capture(batch) * (players == 0)[:, None]

    seated = np.column_stack([np.zeros(200, int), np.arange(200) % 19 + 1])
    log = simulated_log(RULES, seated, seed=2, weights_of=paying)
    audit = audit_dice(log, rules=RULES)
    assert audit.verdict == "suspicious"
    assert audit.worst.startswith("for 0, ")
    assert "allowed a capture" in audit.worst


@pytest.mark.slow
def test_sixes_for_whoever_trails_are_caught_though_they_are_even_overall():
    def helping(batch, players):
        lead = np.sign(batch.observations[:, :4].sum(axis=1) - batch.observations[:, 8:12].sum(axis=1))
        weights = np.ones((len(batch), 6))
        weights[:, 5] -= 0.15 * lead
        return weights

    log = simulated_log(RULES, random_pairs(20, 300, seed=3), seed=3, weights_of=helping)
    audit = audit_dice(log, rules=RULES)
    assert audit.verdict == "suspicious"
    assert " made in " in audit.worst
    assert audit.faces["six_rate_low"][0] < 1 / 6 < audit.faces["six_rate_high"][0]


@pytest.mark.slow
def test_a_fair_log_is_consistent_and_has_the_faces_of_a_plain_table(fair, tmp_path):
    fair.to_parquet(tmp_path / "log.parquet")
    audit = audit_dice(read_games(fair, RULES))
    assert audit.verdict == "consistent"
    for plain in (audit_dice(fair), audit_dice(tmp_path / "log.parquet")):
        counts = [
            each.faces.set_index("player").loc[:, "throws":"face_6"].sort_index() for each in (audit, plain)
        ]
        assert counts[0].equals(counts[1])


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(players=3, pieces=2), Rules(teams=True, dice=2, pieces=1)])
def test_the_counts_are_those_of_a_plain_loop(rules):
    records = [ludosim.match(["random"] * rules.players, rules, games=1, seed=4).replay(0)]
    throws = [
        [a, *rest] for a in range(1, 7) for rest in ([[]] if rules.dice == 1 else [[b] for b in range(1, 7)])
    ]
    trials = hits = expected = 0
    for state, step in zip(records[0].states(), records[0].steps, strict=False):
        if not state.moves:
            captures = [any(move.captured for move in state.roll(*faces).moves) for faces in throws]
            if 0 < sum(captures) < len(throws):
                trials, hits = trials + 1, hits + captures[throws.index(list(step))]
                expected += np.mean(captures)
    findings = audit_dice(log_of(records), rules=rules).tests.query("player == 'all'")["finding"].tolist()
    about = f"{expected:.{0 if expected >= 10 else 1}f}"
    assert (
        f"of {trials} throws that could go either way, {hits} allowed a capture, "
        f"where about {about} are expected" in findings
    )


@pytest.mark.slow
def test_a_bad_game_counts_up_to_its_fault(fair):
    last = fair.index[fair["game"] == 0][-1]
    spoilt = fair.assign(source=fair["source"].mask(fair.index == last, 2))
    assert audit_dice(spoilt, rules=RULES).throws == len(fair)
    with pytest.warns(ResultWarning):
        games = read_games(spoilt[spoilt["game"] == 0], RULES)
    with pytest.raises(InputError, match="most of the games cannot be followed"):
        audit_dice(games)


@pytest.mark.parametrize(("trials", "chance"), [(5, 1 / 6), (60, 1 / 6), (2000, 1 / 36), (300, 5 / 6)])
def test_the_bound_is_never_below_the_exact_chance(trials, chance):
    counts = np.arange(trials + 1)
    distances = np.abs(counts - trials * chance)
    for distance in distances[:120]:
        exact = binom.pmf(counts, trials, chance)[distances >= distance].sum()
        assert chance_of_so_far_off(distance, trials * chance * (1 - chance)) >= exact - 1e-12
