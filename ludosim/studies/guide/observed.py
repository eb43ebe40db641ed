"""What happens in the strong player's games, and what it chooses."""

import numpy as np

from ludosim.engine.batch import PIECES
from ludosim.engine.packed import MOVER, flag
from ludosim.features.danger import starts_in_danger
from ludosim.features.move_arrays import Moves, decisions_and_slots
from ludosim.features.move_features import Feature
from ludosim.rules.board import BOARDS, CORNERS, START, YARD
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, corners
from ludosim.rules.sides import Sides
from ludosim.studies.guide.game_means import GameMeans
from ludosim.studies.guide.self_play import Array, Choices, SelfPlay, pieces_of

LEAD_STEP, MOST_LEAD = 20, 100  # in squares


def lead_for_a_piece_home(rules: Rules) -> int:
    """On top of its squares, where points decide the game."""
    return rules.home_points if rules.turn_limit != "off" and rules.ranking == "points" else 0


def add_squares(means: GameMeans, play: SelfPlay) -> None:
    games, targets, got_home, sent_back = play.landings()
    places = np.arange(START, Geometry.of(play.rules).places[-1] + 1)
    every_game, every_place = np.arange(play.games).repeat(len(places)), np.tile(places, play.games)
    for column, (game, progress) in {"landings": (games, targets), "captures": play.captures()}.items():
        counts = np.bincount(game * len(places) + progress - START, minlength=len(every_game))
        means.add("squares", column, every_game, counts / play.rules.players, progress=every_place)
    known = got_home | sent_back | play.win_shares[games].any(axis=1)  # who is still travelling is not home
    means.add("squares", "home_rate", games[known], got_home[known], progress=targets[known].astype(int))


def add_standing(means: GameMeans, play: SelfPlay) -> None:
    """Who won from where, for one seat drawn in each position."""
    rules, geometry, sample = play.rules, Geometry.of(play.rules), play.before_throws()
    games, positions = sample.where(play.win_shares[sample.games].any(axis=1))
    rows, seated = np.arange(len(games)), np.array(corners(rules))
    pieces, padding = pieces_of(positions), PIECES - rules.pieces
    home = np.isin(pieces, [*geometry.homes, geometry.home]).sum(axis=2) - padding
    distance = geometry.distance[pieces].sum(axis=2) - padding * geometry.home
    distance += home * lead_for_a_piece_home(rules)
    sides = Sides.of(rules)
    allies = sides.are_allied(np.arange(CORNERS)[:, None], np.arange(CORNERS))
    home, distance = home @ allies, distance @ allies
    seats = play.rng.integers(rules.players, size=len(games))
    in_order = seated[(seats[:, None] + np.arange(sides.count)) % rules.players]
    colours = (in_order - flag(positions["flags"], MOVER)[:, None]) % CORNERS
    home, distance = home[rows[:, None], colours], distance[rows[:, None], colours]
    won, lead = play.win_shares[games, in_order[:, 0]], distance[:, 0] - distance[:, 1:].max(axis=1)
    rounded = np.sign(lead) * np.minimum((abs(lead) + LEAD_STEP // 2) // LEAD_STEP * LEAD_STEP, MOST_LEAD)
    means.add("win_by_lead", "win_rate", games, won, lead=rounded)
    means.add("win_by_home", "win_rate", games, won, home=home[:, 0], rival_home=home[:, 1:].max(axis=1))


def add_choices(means: GameMeans, play: SelfPlay) -> None:
    """With one die only: with several, a move that is passed over can often still be made next."""
    choices = play.choices()
    enters, captures = (
        (choices.features[..., feature] != 0) & (play.rules.dice == 1)
        for feature in (Feature.ENTERS, Feature.CAPTURE)
    )
    for move, marked in {"enter": enters, "capture": captures}.items():
        _add_gains(means, "choices", choices, marked, move=np.full(len(marked), move))
    moves = Moves.of(play.rules, choices.positions)
    threatened = np.isin(np.arange(len(enters)), decisions_and_slots(moves)[0][starts_in_danger(moves)])
    situation = np.select([(captures & ~enters).any(axis=1), threatened], ["capture", "danger"], "quiet")
    out = ((choices.pieces != YARD) & (choices.pieces != BOARDS[play.rules.board].home)).sum(axis=1)
    _add_gains(means, "entering", choices, enters, situation=situation, pieces_out=out)


def _add_gains(means: GameMeans, table: str, choices: Choices, marked: Array, **keys: Array) -> None:
    """The best of the marked moves against the best of the others, where there are both."""
    best, other = (np.where(moves, choices.chances, -1).max(axis=1) for moves in (marked, ~marked))
    both = (best >= 0) & (other >= 0)
    games, gains, keys = choices.games[both], (best - other)[both], {key: keys[key][both] for key in keys}
    means.add(table, "gain", games, gains, **keys)
    means.add(table, "chosen_rate", games, gains > 0, **keys)
