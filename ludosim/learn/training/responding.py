"""Learning a best response: the rounds of self-play, but with a bot in all the other seats."""

from dataclasses import dataclass, replace

import numpy as np

from ludosim.agents.evaluator.network import Chances, Layers
from ludosim.agents.evaluator.response import Response, SeatedResponse, views_by_colour, views_in
from ludosim.agents.search.races import is_won
from ludosim.agents.search.search import Search
from ludosim.agents.self_play.draws import Draws
from ludosim.agents.self_play.learner import RoundLearner, Taught
from ludosim.agents.self_play.lessons import Lessons, lessons_of, lessons_without_luck
from ludosim.agents.self_play.rounds import LONGEST_GAME, ROUND_THROWS, Ages, Round, drawn_openings
from ludosim.analysis.batches.choices import slots_chosen_in
from ludosim.arena.fixture import Fixture
from ludosim.engine.packed import POSITION, TURN, PackedPositions, flag
from ludosim.engine.positions import after_moves, after_throws
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.successors import has_moves
from ludosim.engine.throws import drawn_faces
from ludosim.rules.board import CORNERS
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import Sides


def for_each_view(rules: Rules, layers: Layers) -> Layers:
    """Stack a copy of the network for each view."""
    return Layers(*(np.stack([layer] * (views_by_colour(rules).max() + 1)) for layer in layers))


@dataclass(kw_only=True)
class ResponseLearner(RoundLearner[Response]):
    """Its `layers` are stacked by view. In each game of the pool, the responder keeps one seat."""

    bot: Fixture  # with the bot in every seat

    def evaluator(self) -> Response:
        views = (self._as_evaluator(Layers(*layers)) for layers in zip(*self.layers, strict=True))
        return Response(tuple(views), self.rules, self.bot.lineup.entries[0].label)

    def _play(self, evaluator: Response, pool: PackedPositions, ages: Ages, draws: Draws) -> Taught:
        rules, shape = self.rules, (ROUND_THROWS, len(pool))
        seats = np.arange(len(pool)) % rules.players
        own_corners = np.take(corners(rules), seats)
        searches = [Search(rules, SeatedResponse(evaluator, corner)) for corner in corners(rules)]
        before, thrown, after = np.empty((3, *shape), POSITION)
        ended, ages = np.empty(shape, bool), ages.copy()
        dice, fresh = draws.bits((*shape, rules.dice)), drawn_openings(rules, len(pool), draws)
        for throw, bots_seed in enumerate(draws.bits(ROUND_THROWS).tolist()):
            before[throw], faces = pool, drawn_faces(rules, pool, dice[throw])
            thrown[throw] = after[throw] = after_throws(compiled_rules(rules), pool, faces).positions
            is_own = Sides.of(rules).are_allied(flag(pool["flags"], TURN), own_corners)
            for seat, search in enumerate(searches):
                rows = np.flatnonzero(is_own & (seats == seat))
                after[throw, rows] = search.finish_throws(thrown[throw, rows])[0]
            self._let_the_bot_move(after[throw], bots_seed)
            ages += 1
            ended[throw] = is_won(after[throw]["flags"], rules.teams, 0) | (ages >= LONGEST_GAME)
            pool, ages = np.where(ended[throw], fresh, after[throw]), ages * ~ended[throw]
        played = Round(before, _chances(searches, after, 0), ended, pool, ages)
        if self.method.takes_out_luck:
            # This luck has a mean of 0 whatever the bot does, though it supposes the best moves.
            luck = _chances(searches, thrown, 0) - _chances(searches, before, 1)
            lessons = lessons_without_luck(played, played.chances - luck, draws, self.method.lambda_256ths)
        else:
            lessons = lessons_of(played, draws, self.method.lambda_256ths)
        views = views_in(rules, own_corners[lessons.games], lessons.positions)
        return played, [
            (Layers(*layers), Lessons(*(column[views == view] for column in lessons)))
            for view, layers in enumerate(zip(*self.layers, strict=True))
        ]

    def _let_the_bot_move(self, positions: PackedPositions, seed: int) -> None:
        """Play out every throw that is still open. The bot sees each position without its history."""
        while len(rows := np.flatnonzero(has_moves(positions))):
            slots = slots_chosen_in(replace(self.bot, seed=seed), positions[rows]).astype(np.uint8)
            positions[rows] = after_moves(compiled_rules(self.rules), positions[rows], slots).positions
            seed += 1


def _chances(searches: list[Search], positions: PackedPositions, throws: int) -> Chances:
    """Judge positions by throw and game, each from the seat that the responder has in its game."""
    chances = np.empty((*positions.shape, CORNERS), np.int32)
    for seat, search in enumerate(searches):
        own = positions[:, seat :: len(searches)]
        chances[:, seat :: len(searches)] = search.values(own.ravel(), throws).reshape(*own.shape, CORNERS)
    return chances
