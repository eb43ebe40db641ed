"""The files of an embedded player's folder."""

import json
from collections.abc import Sequence
from pathlib import Path

from ludosim.agents.loading.entries import Entry
from ludosim.embedding.module import module_file
from ludosim.embedding.squares import VECTORS_FORMAT, seat_drawings, square_vectors, start_squares
from ludosim.game.drawing.grid import grid_of
from ludosim.game.drawing.marks import svg
from ludosim.game.state import State
from ludosim.plumbing.version import VERSION
from ludosim.report.markup import as_markdown
from ludosim.report.parts import Table
from ludosim.report.templating import template
from ludosim.rules.geometry import Geometry
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import Rules

MODULE = "bot.wasm"
SCRIPTS = ("index.mjs", "engine.mjs", "states.mjs")  # with the module, these are all that an app needs

_STATIC = Path(__file__).with_name("static")
_COPIED = (*SCRIPTS, "page.mjs", "LICENSE")
_FILLED_IN = ("README.md", "index.d.mts", "index.html")
_VECTORS = "squares.json"
FILE_NAMES = (MODULE, *_COPIED, *_FILLED_IN, _VECTORS)


def folder_files(entries: Sequence[Entry], rules: Rules) -> dict[str, bytes]:
    facts = {
        "version": VERSION,
        "rules": rules,
        "game": game_in_words(rules),
        "labels": [entry.label for entry in entries],
        "agents": as_markdown([agent_table(identities(entries, rules))]).strip(),
        "opening": State.start(rules),
        "example": _example(rules),
        "geometry": Geometry.of(rules),
        "grid": grid_of(rules),
        "starts": start_squares(rules),
        "board": svg(rules, []),
        "seats": seat_drawings(rules),
    }
    return {
        MODULE: module_file(entries, rules),
        **{name: (_STATIC / name).read_bytes() for name in _COPIED},
        **{name: template("ludosim.embedding", name).render(facts).encode() for name in _FILLED_IN},
        _VECTORS: _vectors_file(rules),
    }


def identities(entries: Sequence[Entry], rules: Rules) -> dict[str, str]:
    """Say, by label, what exactly plays."""
    return {label: agent.identity(rules) for label, agent in entries}


def agent_table(agents: dict[str, str]) -> Table:
    rows = [{"label": label, "plays": plays} for label, plays in agents.items()]
    return Table(rows, {"Agent": "label", "Plays as": "plays"})


def _example(rules: Rules) -> str:
    """Write a first throw as JavaScript, with just the fields that the rules need."""
    opening = State.start(rules)
    fields = {
        "pieces": opening.pieces,
        "turn": 0,
        "dice": [max(rules.entry)] * rules.dice,
        "turns_left": opening.turns_left,
        "unlocked": rules.capture_to_unlock and opening.unlocked,
        "misses": rules.sure_six_after != "off" and opening.misses,
    }
    needed = (f"{name}: {json.dumps(value)}" for name, value in fields.items() if value or name == "turn")
    return f"{{ {', '.join(needed)} }}"


def _vectors_file(rules: Rules) -> bytes:
    """Each vector has a line, so that a person can read the file."""
    rows = ",\n".join(map(json.dumps, square_vectors(rules)))
    return f'{{"format": {VECTORS_FORMAT}, "squares": [\n{rows}\n]}}\n'.encode()
