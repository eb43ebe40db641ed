"""What the page is told, as plain data. `board`, `badge`, `spots` and `trail` are markup; no name is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ludosim.analysis.position import Analysis
from ludosim.game.drawing.colours import seat_colour
from ludosim.game.drawing.marks import (
    badge,
    landing_marks,
    piece_marks,
    spot_marks,
    svg,
    trail_mark,
    turn_mark,
)
from ludosim.game.layout import Layout
from ludosim.game.move import Move
from ludosim.game.narration import move_words, step_words
from ludosim.game.notation import read_notation, write_notation
from ludosim.game.scores import scores
from ludosim.game.state import State
from ludosim.report.wording import rate_with_interval
from ludosim.rules.board import BOARDS
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, Rules, nearest_preset, spelled
from ludosim.rules.sides import Sides
from ludosim.web.live_game import LiveGame

View = dict[str, Any]


def form_view(rules: Rules) -> View:
    """The settings form, filled in with these rules."""
    presets = {
        name: {"summary": preset.summary, "values": _values(Rules.preset(name))}
        for name, preset in PRESETS.items()
    }
    fields = {
        name: {"meaning": field.description, "options": _options(name)}
        for name, field in Rules.model_fields.items()
    }
    return {
        "presets": presets,
        "fields": fields,
        "preset": nearest_preset(rules)[0],
        "values": _values(rules),
    }


def _options(name: str) -> list[str]:
    """A switch is a tick box, and so has no menu."""
    return [spelled(value) for value in FIELDS[name].values if not isinstance(value, bool)]


def _values(rules: Rules) -> dict[str, bool | str]:
    return {name: value if isinstance(value, bool) else spelled(value) for name, value in rules}


def rules_view(rules: Rules, agents: Iterable[str], unsuited: Mapping[str, str]) -> View:
    start = State.start(rules)
    return {
        "rules": str(rules),
        "seats": _colours(rules),
        "agents": [name for name in agents if name not in unsuited],
        "unsuited": unsuited,
        "board": svg(rules, piece_marks(rules, start.pieces)),
        "position": str(start),
    }


def _colours(rules: Rules) -> list[View]:
    colours = [seat_colour(rules, seat) for seat in range(rules.players)]
    partners = map(Sides.of(rules).partner, range(rules.players))
    return [
        {
            "colour": colour.name,
            "badge": badge(colour),
            "partner": None if partner is None else colours[partner].name,
        }
        for colour, partner in zip(colours, partners, strict=True)
    ]


def game_view(key: str, game: LiveGame) -> View:
    rules, state, record = game.rules, game.state, game.record()
    is_persons = game.due and not game.seats[state.turn].bot
    moves = state.moves if is_persons else ()
    pieces = piece_marks(rules, state.pieces, [(state.mover, move.source) for move in moves])
    seats = _colours(rules)
    for seat, (score, distance) in enumerate(
        zip(scores(state, "score"), scores(state, "distance"), strict=True)
    ):
        seats[seat] |= {
            "name": game.seats[seat].name,
            "agent": game.seats[seat].named_agent,
            "finished_early": _has_finished_early(state, seat),
            "place": record.places[seat],
            "score": score,
            "distance": distance,
            "timeouts": list(game.timeouts.values()).count(seat),
        }
    return {
        "id": key,
        "rules": str(rules),
        "ranking": ""
        if Sides.of(rules).size > 1
        else f"Those who do not finish are placed by {rules.ranking}.",
        "position": str(state),
        "step": len(game.steps),
        "due": game.due,
        "turn": state.turn,
        "seats": seats,
        "moves": [_move_view(state, move) for move in moves],
        "seconds_left": game.seconds_left,
        "board": svg(rules, [*game.marks, *pieces, *landing_marks(rules, state.mover, moves)]),
        "log": list(game.log),
        "commitment": record.commitment,
        "secret": record.secret,
    }


def _has_finished_early(state: State, seat: int) -> bool:
    """With pieces left out. Its score and distance then have nothing to do with its place."""
    return seat in state._layout().finished and set(state.pieces[seat]) != {BOARDS[state.rules.board].home}


def _move_view(state: State, move: Move) -> View:
    return {
        "move": str(move),
        "source": move.source,
        "target": move.target,
        "words": move_words(state, move),
        "trail": trail_mark(state.rules, state.mover, move, advised=True),
    }


def analysis_view(state: State, analysis: Analysis) -> View:
    moves = [
        _move_view(state, ranked.move) | {"chance": rate_with_interval(vars(ranked), "chance", 1)}
        for ranked in analysis.moves
    ]
    method = (
        f"{analysis.rollouts:,} rollouts (seed {analysis.seed}), with 95% intervals"
        if analysis.rollouts
        else f"a search of depth {analysis.depth}"
    )
    stake = "winning" if analysis.place == 1 else f"place {analysis.place}"
    return {
        "moves": moves,
        "seats": [rate_with_interval(vars(seat), "chance", 1) for seat in analysis.seats],
        "method": " ".join(
            [f"Chances of {stake}, by the evaluator {analysis.evaluator} and {method}.", *analysis.warnings]
        ),
    }


def edited(position: str, faces: Sequence[int]) -> tuple[Layout, State, State]:
    """A position as it was written, as the rules settle it, and after the throw, if one is given."""
    rules, layout = read_notation(position, None)
    if faces:  # they take the place of the unspent dice, so a six among those leaves the run of sixes
        sixes = max(layout.sixes - (6 in layout.dice), 0)
        layout = layout._replace(dice=(), bonus=0, again=False, sixes=sixes)
    state = State.parse(write_notation(rules, layout))
    return layout, state, state.roll(*faces) if faces else state


def editor_view(position: str, faces: Sequence[int]) -> View:
    layout, state, thrown = edited(position, faces)
    rules, name = state.rules, seat_colour(state.rules, state.turn).name
    if faces:
        turn, words = [turn_mark(rules, state.turn, faces)], step_words(state, tuple(faces), thrown)
    elif state.over:
        turn, words = [], "The game is over."
    else:
        turn, words = state._turn_marks(), f"{name} is to {'move' if state.moves else 'throw'}."
    # A lone finisher needs no naming, and unnamed it can be edited back into the game.
    written = write_notation(rules, layout if layout.finished[1:] else layout._replace(finished=()))
    return {
        "position": written,
        "rules": str(rules),
        "pieces": layout.pieces,
        "turn": layout.turn,
        "details": written.partition(f" turn={layout.turn}")[2].strip(),
        "dice": rules.dice,
        "home": BOARDS[rules.board].home,
        "seats": _colours(rules),
        "spots": ["".join(spot_marks(rules, seat)) for seat in range(rules.players)],
        "board": svg(rules, [*turn, *piece_marks(rules, state.pieces)], written),
        "words": words,
    }
