"""How often the 95% interval of a habit's effect holds the true one, which a long run on other dice gives."""

import numpy as np

from ludosim import Rules
from ludosim.agents.builtin.habits import Habits
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match, play_matches
from ludosim.stats.intervals import Estimate, proportion
from ludosim.studies.guide.advice.plan import habit_fixture
from ludosim.studies.guide.advice.verdicts import paired_change

RULES = Rules(players=3, pieces=2, start_out=2, play_on=False)
SEEDS, GAMES, LONG_RUN = 300, 600, 240_000


def change(claim: str, seed: int, games: int) -> Estimate:
    agents = [Habits(follow=[name], player="heuristic", epsilon=0.25) for name in (claim, f"not_{claim}")]
    arms = [Match(habit_fixture(RULES, "fallible", agent, seed, 20_000), games) for agent in agents]
    always, never = play_matches(arms, Executor(jobs=1))
    return paired_change(always, never, comparisons=1)


for claim in ("always_capture", "keep_paired", "attack_leader"):
    truth = change(claim, SEEDS, LONG_RUN)
    _, lows, highs = np.transpose([change(claim, seed, GAMES) for seed in range(SEEDS)])
    held = proportion(int(np.sum((lows <= truth.value) & (truth.value <= highs))), SEEDS)
    print(
        f"{claim}: {100 * truth.value:+.2f} ±{100 * (truth.high - truth.value):.2f} points; "
        f"held by {held.value:.1%} ({held.low:.1%} to {held.high:.1%}) of {SEEDS} runs of {GAMES} games"
    )
