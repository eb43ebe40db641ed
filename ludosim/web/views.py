"""What the page is told, as plain data. Only `board`, `badge`, `spots` and `trail` hold markup."""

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
from ludosim.game.drawing.text_board import count_words
from ludosim.game.layout import Layout, lacks_turns_left, starting_layout
from ludosim.game.move import Move
from ludosim.game.narration import move_words, step_words, winner_words
from ludosim.game.notation import read_notation, write_notation
from ludosim.game.route import route_of
from ludosim.game.state import State, deciding_scores, scores
from ludosim.game.unreachable import unreachable_remarks
from ludosim.report.wording import rate_with_interval
from ludosim.rules.fields import Bearing
from ludosim.rules.geometry import Geometry
from ludosim.rules.presets import PRESETS
from ludosim.rules.rules import FIELDS, Rules, fields_that_bear, nearest_preset, spelled
from ludosim.rules.sides import Sides
from ludosim.web.live_game import LiveGame

View = dict[str, Any]


def form_view(rules: Rules) -> View:
    """Describe the settings form, filled in with these rules."""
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
        "unmet_needs": _unmet_needs(rules),
        "board": svg(rules, piece_marks(rules, start.pieces)),
        "position": write_notation(rules, starting_layout(rules, 0)),  # whoever edits it says the turns left
    }


def _unmet_needs(rules: Rules) -> dict[str, str]:
    """Say why a field does nothing under these rules, by its name."""
    in_use = fields_that_bear(rules, Bearing.NONE)
    return {
        name: f"No effect while {field.needs.field}={spelled(getattr(rules, field.needs.field))}."
        for name, field in FIELDS.items()
        if field.needs and name not in in_use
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
    totals = {ranking: scores(state, ranking) for ranking in FIELDS["ranking"].values}
    for seat, view in enumerate(seats):
        view |= {ranking: by_seat[seat] for ranking, by_seat in totals.items()} | {
            "name": game.seats[seat].name,
            "agent": game.seats[seat].named_agent,
            "finished_early": _has_finished_early(state, seat),
            "side_total": _side_total(state, seat),
            "place": record.places[seat],
            "timeouts": list(game.timeouts.values()).count(seat),
        }
    names = [f"{seat['colour']} ({seat['name']})" for seat in seats]
    return {
        "id": key,
        "rules": str(rules),
        "ranking": _ranking_words(rules),
        "totals": [rules.ranking] if deciding_scores(state) else ["score", "distance"],
        "ranked_by": rules.ranking,
        "counts": _progress_words(state),
        "result": None if game.due else winner_words(state, names),
        "position": str(state),
        "step": len(game.steps),
        "due": game.due,
        "turn": state.turn,
        "seats": seats,
        "moves": [_move_view(state, move) for move in moves],
        "seconds_left": game.seconds_left,
        "board": svg(rules, [*game.marks, *pieces, *landing_marks(rules, state.mover, moves)]),
        "log": list(game.log),
        "thwarted_step": game.thwarted_step if game.due else None,
        "commitment": record.commitment,
        "secret": record.secret,
    }


def _ranking_words(rules: Rules) -> str:
    if Sides.of(rules).size == 1:
        when = "" if rules.turn_limit == "off" else " before the turns run out"
        return f"Those who do not finish{when} are placed by {rules.ranking}."
    return (
        "" if rules.turn_limit == "off" else f"If the turns run out, the sides are placed by {rules.ranking}."
    )


def _progress_words(state: State) -> str:
    """A player counts the turns of their own seat, where the notation counts those of all seats."""
    rules, words = state.rules, count_words(state.rules, state._layout()._replace(turns_left=None))
    if state.turns_left and rules.turn_limit != "off":
        later_turns = (state.turns_left - 1) // rules.players
        words.insert(0, f"turn {rules.turn_limit - later_turns} of {rules.turn_limit}")
    return "; ".join(words).capitalize()


def _side_total(state: State, seat: int) -> int | None:
    """Return the total of a seat's team, where that can decide the game."""
    partner = Sides.of(state.rules).partner(seat)
    if partner is None or state.turns_left is None:
        return None
    totals = deciding_scores(state)
    return totals[seat] + totals[partner]


def _has_finished_early(state: State, seat: int) -> bool:
    """Say whether a seat finished with pieces still out, so that its totals do not explain its place."""
    has_pieces_out = not set(state.pieces[seat]) <= set(Geometry.of(state.rules).homes)
    return seat in state._layout().finished and has_pieces_out and _side_total(state, seat) is None


def _move_view(state: State, move: Move) -> View:
    return {
        "move": str(move),
        "source": move.source,
        "target": move.target,
        "words": move_words(state, move),
        "trail": trail_mark(state.rules, route_of(state, move), advised=True),
    }


def analysis_view(state: State, analysis: Analysis) -> View:
    moves = [
        _move_view(state, ranked.move) | {"chance": rate_with_interval(vars(ranked), "chance", 1)}
        for ranked in analysis.moves
    ]
    method = analysis._method()
    if analysis.rollouts:
        method = (
            f"They come from {analysis.rollouts:,} rollouts (seed {analysis.seed}) with the evaluator "
            f"{analysis.evaluator}, and have 95% intervals."
        )
    stake = "winning" if analysis.place == 1 else f"place {analysis.place}"
    return {
        "moves": moves,
        "seats": [rate_with_interval(vars(seat), "chance", 1) for seat in analysis.seats],
        "method": " ".join([f"Chances of {stake}.", *method.splitlines(), *analysis.warnings]),
    }


def edited(position: str, faces: Sequence[int]) -> tuple[Layout, State, State]:
    """Return a position as it was written, as the rules settle it, and after the throw, if one is given."""
    rules, layout = read_notation(position, None)
    if faces:  # the faces replace the unspent dice, so a six among those leaves the run of sixes
        sixes = max(layout.sixes - (6 in layout.dice), 0)
        layout = layout._replace(dice=(), bonus=0, again=False, sixes=sixes)
    state = State.parse(write_notation(rules, layout))
    return layout, state, state.roll(*faces) if faces else state


def _home_words(rules: Rules) -> str:
    first, *others = Geometry.of(rules).homes
    return f"{first} to {others[-1]} the goal" if others else f"{first} home"


def editor_view(position: str, faces: Sequence[int]) -> View:
    layout, state, thrown = edited(position, faces)
    rules, name = state.rules, seat_colour(state.rules, state.turn).name
    if faces:
        turn, words = [turn_mark(rules, state.turn, faces)], step_words(state, tuple(faces), thrown)
    elif state.over:
        turn, words = [], "The game is over."
    else:
        turn, words = state._turn_marks(), f"{name} is to {'move' if state.moves else 'throw'}."
    if lacks_turns_left(rules, layout):
        words += " To analyse it, add turns_left to the details."
    elif counts := count_words(rules, state._layout()):
        words += f" {'; '.join(counts).capitalize()}."
    # A lone finisher needs no naming, and unnamed it can be edited back into the game.
    written = write_notation(rules, layout if layout.finished[1:] else layout._replace(finished=()))
    return {
        "position": written,
        "rules": str(rules),
        "pieces": layout.pieces,
        "turn": layout.turn,
        "details": written.partition(f" turn={layout.turn}")[2].strip(),
        "dice": rules.dice,
        "home": _home_words(rules),
        "seats": _colours(rules),
        "spots": ["".join(spot_marks(rules, seat)) for seat in range(rules.players)],
        "board": svg(rules, [*turn, *piece_marks(rules, state.pieces)], written),
        "words": words,
        "remarks": unreachable_remarks(state),
    }
