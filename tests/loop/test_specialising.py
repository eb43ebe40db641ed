"""Kernels for one set of rules: the same games, and only for runs that repay them."""

import logging
import math
import random
from itertools import count, product
from types import SimpleNamespace

import pytest

import ludosim
from ludosim import Rules
from ludosim.arena.match import plan_match
from ludosim.arena.options import MatchOptions
from ludosim.arena.runner import GameRunner, warm_up
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.vector.pipeline import Compiler
from ludosim.loop import game_loop, specialising
from rule_strategies import random_rarer_rules, random_rules

pytestmark = pytest.mark.filterwarnings("ignore::ludosim.plumbing.notices.ResultWarning")


@pytest.fixture
def compiled(monkeypatch):
    """The kernels in use, as in a new process."""
    monkeypatch.setattr(specialising, "_candidates", {})
    monkeypatch.setattr(specialising, "_compiled", {})
    return specialising._compiled


def set_worth(monkeypatch, loading, compiling):
    monkeypatch.setattr(specialising, "WORTH_LOADING", loading)
    monkeypatch.setattr(specialising, "WORTH_COMPILING", compiling)
    monkeypatch.setattr(specialising, "WORTH_COMPILING_WITH_SCORES", compiling)


def signature(agents, rules, games=500, **options):
    return ludosim.match(agents, rules, games, seed=1, max_rolls=700, **options).stats["signature"]


@pytest.mark.slow
def test_each_plays_the_games_of_the_general_kernel(monkeypatch, compiled):
    lineups = (["random"], ["heuristic@1", "random"], ["mixed@1", "defensive@1:epsilon=0.2"])
    draws = (random_rules, random_rarer_rules)
    cases = [(lineups[seed % 3], draws[seed % 2](random.Random(seed))) for seed in range(6)]
    cases.append((["heuristic@1:capture=-9", "random"], cases[1][1]))
    general = [signature(*case) for case in cases]
    set_worth(monkeypatch, 0, 0)
    for _ in range(2):  # the second time, with all of them loaded
        assert [signature(*case) for case in cases] == general
    assert len(compiled) == len(cases)


@pytest.mark.slow
def test_a_sweep_of_short_matches_compiles_nothing(compiled):
    for capture_bonus, home_bonus in product(range(20), range(10)):
        rules = Rules(players=2, capture_bonus=capture_bonus, home_bonus=home_bonus)
        signature(["heuristic", "random"], rules, games=100)
    assert (len(specialising._candidates), len(compiled)) == (200, 0)


@pytest.mark.slow
def test_short_variants_that_share_a_rulebook_do_not_add_up_to_a_long_run(monkeypatch, compiled):
    def play_for_a_second(rules):
        fixture = plan_match(MatchOptions(["random"], rules, seed=1)).fixture
        GameRunner(fixture, 0, 10).play()
        return len(compiled)

    monkeypatch.setattr(game_loop, "time", SimpleNamespace(thread_time=count().__next__))
    set_worth(monkeypatch, 2, 2)
    variants = [Rules(start_out=pieces) for pieces in range(5)]
    assert len({compiled_rules(rules).tobytes() for rules in variants}) == 1
    assert [play_for_a_second(rules) for rules in variants] == [0] * 5
    assert [play_for_a_second(variants[0]) for _ in range(2)] == [0, 1]


@pytest.mark.slow
def test_the_games_to_come_count_and_the_cache_serves_a_shorter_run(monkeypatch, compiled, tmp_path, caplog):
    def play_a_chunk(games_to_come):
        GameRunner(fixture, 0, 1000).play(games_to_come)
        return len(compiled)

    fixture = plan_match(MatchOptions(["random"], Rules(players=2), seed=1)).fixture
    warm_up(fixture)
    monkeypatch.setenv("LUDOSIM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Compiler, "_last_busy", -math.inf)
    set_worth(monkeypatch, 0, 1000)
    with caplog.at_level(logging.INFO, "ludosim"):
        assert [play_a_chunk(more) for more in (0, 10**12, 0)] == [0, 0, 1]
        compiled.clear()
        specialising._candidates.clear()
        assert play_a_chunk(0) == 1
    assert caplog.messages == ["Compiling a faster loop for these rules and agents, since the run is long."]


def test_a_process_keeps_only_so_many(monkeypatch, compiled):
    set_worth(monkeypatch, 0, 0)
    monkeypatch.setattr(specialising, "_MOST_IN_A_PROCESS", 0)
    signature(["random"], Rules())
    assert not compiled
