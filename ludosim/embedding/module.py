"""The file bot.wasm: the engine, with the contents of its memory and the settings for its JavaScript."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludosim.agents.builtin.expectimax import AnyExpectimax, Expectimax
from ludosim.agents.evaluator.evaluator import Evaluator
from ludosim.agents.evaluator.network import NETWORK
from ludosim.agents.first_use import Learnable
from ludosim.agents.loading.entries import Entry
from ludosim.embedding.compiling import engine_wasm
from ludosim.embedding.memory import MESSAGE, NOT_GIVEN, PLACES, SEARCH, WIN_NETWORK, Memory
from ludosim.embedding.packing import ROW, packed_memory
from ludosim.embedding.states import FAULT_WORDS
from ludosim.engine.batch import NO_SLOT
from ludosim.engine.packed import POSITION
from ludosim.engine.rulebook import compiled_rules
from ludosim.engine.vector.standalone import ARRAY_ALIGNMENT
from ludosim.engine.vector.wasm import OUT_OF_MEMORY, with_sections
from ludosim.game.layout import all_turns, openings
from ludosim.game.layout_checks import highest_details, may_stack, shared_places
from ludosim.loop.policy import compiled_policies
from ludosim.plumbing.version import VERSION
from ludosim.rules.board import CORNERS
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules

FORMAT = 2  # of the sections, and of how JavaScript calls the code; static/engine.mjs has the same number
_JUDGE = Expectimax(depth=1)  # its network gives the chances

_STACK_BYTES = 1 << 18
_TYPED_ARRAYS = {"int32": "Int32Array", "uint32": "Uint32Array", "float64": "Float64Array"}


def recipes_for(entries: Sequence[Entry], rules: Rules) -> list[Learnable[Any]]:
    """Return the recipes of all that a module must learn first."""
    return [_JUDGE.recipes(rules)[0], *(recipe for _, agent in entries for recipe in agent.recipes(rules))]


def module_file(entries: Sequence[Entry], rules: Rules) -> bytes:
    code, memory = engine_wasm(), _memory(entries, rules)
    # The code's constants lie at the start of the memory, and are fewer than the bytes of its file.
    stack_top = _aligned(len(code)) + _STACK_BYTES
    contents = [array.tobytes().ljust(_aligned(array.nbytes), b"\0") for array in memory]
    *addresses, heap = np.cumsum([stack_top, *map(len, contents)]).tolist()
    settings = {
        "format": FORMAT,
        "version": VERSION,
        "agents": [entry.label for entry in entries],
        "rules": dict(rules),
        "limits": _limits(rules),
        "faults": {fault.value: words for fault, words in FAULT_WORDS.items()},
        "codes": {"notGiven": NOT_GIVEN, "noSlot": NO_SLOT, "outOfMemory": OUT_OF_MEMORY},
        "stackTop": stack_top,
        "row": ROW,
        "heap": heap + -(heap - stack_top) % (2 * ROW),
        "arrays": [[address, len(array)] for address, array in zip(addresses, memory, strict=True)],
        "message": _message_fields(Memory(*addresses).message),
    }
    return with_sections(
        code, {"settings": json.dumps(settings).encode(), **packed_memory(b"".join(contents))}
    )


def _aligned(size: int) -> int:
    return size + -size % ARRAY_ALIGNMENT


def _memory(entries: Sequence[Entry], rules: Rules) -> Memory:
    rows = {_JUDGE.evaluator_for(rules).network.tobytes(): WIN_NETWORK}  # each network is stored once
    searches = np.zeros((len(entries), CORNERS), SEARCH)
    for own, (_, agent) in zip(searches, entries, strict=True):
        if isinstance(agent, AnyExpectimax):
            for search in agent.searches(rules):
                assert isinstance(search.evaluator, Evaluator)
                row = rows.setdefault(search.evaluator.network.tobytes(), len(rows))
                own[search.placed] = row, agent.depth_for(rules) - 1, *search.move_filter
    return Memory(
        rulebook=compiled_rules(rules),
        places=_places(rules),
        openings=openings(rules),
        policies=compiled_policies([entry.agent.policy(rules) for entry in entries]),
        searches=searches,
        networks=np.frombuffer(b"".join(rows), NETWORK),
        position=np.zeros(1, POSITION),
        message=np.zeros(1, MESSAGE),
    )


def _places(rules: Rules) -> NDArray[Any]:
    geometry, tables = Geometry.of(rules), np.zeros(1, PLACES)
    shared = np.array(shared_places(geometry))
    tables["shared"][0, : rules.players, : shared.shape[1]] = shared
    tables["may_stack"][0, list(geometry.places)] = [may_stack(rules, geometry, at) for at in geometry.places]
    return tables


def _limits(rules: Rules) -> dict[str, Any]:
    """Say what a state's fields may hold. A field that the rules do not count can only be 0."""
    highest = highest_details(rules)
    return {
        **highest,
        "last": highest["last"] if rules.three_sixes == "send_back" else 0,
        "tries": highest["tries"] if rules.entry_tries > 1 else 0,
        "turns_left": all_turns(rules),
        "misses": 0 if rules.sure_six_after == "off" else rules.sure_six_after,
        "bonuses": sorted({0, rules.capture_bonus, rules.home_bonus}),
        "places": Geometry.of(rules).places,
    }


def _message_fields(address: Any) -> dict[str, Any]:
    """Give each field's kind of typed array, address and shape."""
    assert MESSAGE.fields
    return {
        name: [_TYPED_ARRAYS[kind.base.name], address + offset, kind.shape or [1]]
        for name, (kind, offset, *_) in MESSAGE.fields.items()
    }
