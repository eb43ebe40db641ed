"""Luck adjustment in a config."""

import pytest

import ludosim
from ludosim import InputError
from ludosim.studies.match.findings import match_findings

pytestmark = pytest.mark.slow

CONFIG = {"agents": ["heuristic", "heuristic:epsilon=0.1"], "rules": {"players": 2}, "seed": 1}
ADJUSTED = CONFIG | {"luck_adjusted": True}


def findings(run):
    return " ".join(match_findings(run.tables)[0].sentences)


def test_a_run_has_the_matchs_figures_after_resuming_and_reproduces():
    assert "are the plain ones" in findings(ludosim.run(ADJUSTED, out="out", games=100))
    run = ludosim.run(ADJUSTED, out="out", games=300)
    match = ludosim.match(CONFIG["agents"], "classic players=2", 300, seed=1, luck_adjusted=True)
    columns = [name for name in match.standings if name.startswith("luck")]
    assert run.standings[columns].to_numpy() == pytest.approx(match.standings[columns].to_numpy())
    assert run._new_play.games == 200
    assert ludosim.reproduce("out").identical
    assert f"{run.standings['luck_adjusted_win_rate'][0]:.1%} for “heuristic”" in findings(run)
    with pytest.raises(InputError, match="another luck_adjusted"):
        ludosim.run(CONFIG, out="out")


def test_a_precision_is_reached_in_fewer_games():
    plain, adjusted = (ludosim.run(each | {"precision": 0.01}) for each in (CONFIG, ADJUSTED))
    assert adjusted.stats["games"][0] < plain.stats["games"][0] / 3
    row = adjusted.standings.iloc[0]
    assert row["luck_adjusted_win_rate_high"] - row["luck_adjusted_win_rate"] <= 0.01
