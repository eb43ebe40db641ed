"""Games in which searches on networks, or rules of thumb, make every decision, played by compiled code alone.

A round advances the games, and answers those that then wait. With Python between the two, threads would
keep waiting for the GIL.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types

from ludosim.agents.search.growth import MOST_ROOTS, PLAN, Plan, Plans, grow
from ludosim.agents.search.races import finisher_count
from ludosim.agents.search.search import Search
from ludosim.agents.search.tree import NO_ROOM, Tree, larger, new_tree
from ludosim.engine.packed import POSITION, PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.engine.successors import Indices
from ludosim.engine.vector.compiling import WIDTH, inlined, quick_kernel
from ludosim.engine.vector.subroutine import address_of, caller
from ludosim.features.merits import CompiledMerits, Slots, compiled_merits, write_first_choices
from ludosim.loop.advance import advance
from ludosim.loop.games import ENDED, PLAYING, WAITING, Games

NODES_PER_CALL = 2_000_000  # Ctrl-C waits for the running kernel, so a call takes a fraction of a second
_ALL_ENDED, _PAUSED, _TREE_IS_FULL = range(3)

_call, _call_advance = caller(types.none), caller(types.boolean)


class _Lists(NamedTuple):
    """Scratch arrays, each with room for all the games."""

    live: Indices
    waiting: Indices
    roots: PackedPositions  # the positions of the waiting games
    slots: Slots  # the slots that rules of thumb choose for the waiting games


class _Thumbs(NamedTuple):
    """The merits of all the entries, one after another. An entry that searches has none."""

    merits: CompiledMerits
    firsts: Indices  # where each entry's merits begin, and then where the last end
    write_first_choices: int  # the kernel's address


class SearchRounds:
    """Plays for `GameLoop.play_in_rounds`. Each entry has merits, or a search for each race and a depth."""

    def __init__(
        self, searches: Mapping[int, tuple[Sequence[Search], int]], merits: Mapping[int, CompiledMerits]
    ) -> None:
        self._searches = searches  # the plans are valid only while the searches live
        entries = max([*searches, *merits]) + 1
        races = max((len(by_race) for by_race, _ in searches.values()), default=1)
        self._plans = np.zeros((entries, races), PLAN)
        for entry, (by_race, depth) in searches.items():
            for search in by_race:
                self._plans[entry, search.placed] = search.plan_for_best_slots(depth)[0]
        by_entry = [merits.get(entry, compiled_merits([])) for entry in range(entries)]
        self._merits, self._firsts = np.concatenate(by_entry), np.cumsum([0, *map(len, by_entry)])
        self._tree = new_tree()

    def __call__(self, *arguments: Any) -> bool:
        """Take the arguments of `advance`, and return whether all games in the queue have ended."""
        rulebook, *_, queue, _, _ = arguments
        roots, slots = np.empty(len(queue), POSITION), np.empty(len(queue), np.uint8)
        lists = _Lists(np.empty_like(queue), np.empty_like(queue), roots, slots)
        choosing = len(self._merits) and address_of(write_first_choices, rulebook, self._merits, roots, slots)
        address, thumbs = address_of(advance, *arguments), _Thumbs(self._merits, self._firsts, choosing)
        outcome = _play_rounds(address, arguments, self._plans, thumbs, self._tree, lists, NODES_PER_CALL)
        if outcome == _TREE_IS_FULL:
            self._tree = larger(self._tree)
        return outcome == _ALL_ENDED


@quick_kernel
def _play_rounds(
    advance_address: int, arguments: Any, plans: Plans, thumbs: _Thumbs, tree: Tree, lists: _Lists, nodes: int
) -> int:
    """Play until all games end, or the `nodes` or steps are used up. Games may then be left waiting."""
    rulebook, policies, scoring, games, counters, log, live, max_rolls, steps = arguments
    races = plans.shape[1]
    while True:
        for entry in range(len(plans)):
            if thumbs.firsts[entry] < thumbs.firsts[entry + 1]:
                _answer_by_thumb(rulebook, thumbs, games, live, entry, lists)
                continue
            for race in range(races if policies[entry].asks else 0):
                count = _list_waiting(games, live, entry, race, races, lists)
                nodes = _answer(rulebook, plans[entry, race], tree, games, lists, count, nodes)
                if nodes <= 0:
                    return _TREE_IS_FULL if nodes == NO_ROOM else _PAUSED
        live = lists.live[: _list_live(games, live, lists.live)]
        if not len(live):
            return _ALL_ENDED
        if not steps:
            return _PAUSED
        # `advance` does not tell how many steps it took, so it gets what is ample for most rounds.
        allowed = min(steps, len(live) + WIDTH)
        _call_advance(
            advance_address, rulebook, policies, scoring, games, counters, log, live, max_rolls, allowed
        )
        steps -= allowed


@inlined
def _list_waiting(games: Games, live: Indices, entry: int, race: int, races: int, lists: _Lists) -> int:
    """List and count the games that wait for the entry in this race. With one race, all games are in it."""
    count = 0
    for place in range(len(live)):
        game, lists.waiting[count] = games[live[place]], live[place]
        is_in_race = races == 1 or finisher_count(game.position["flags"]) == race
        count += (game.status == WAITING) & (game.asked == entry) & is_in_race
    for row in range(count):
        lists.roots[row] = games[lists.waiting[row]].position
    return count


@inlined
def _answer(
    rulebook: CompiledRules, plan: Plan, tree: Tree, games: Games, lists: _Lists, count: int, nodes: int
) -> int:
    """Answer `count` listed games while the nodes last. Return the nodes that are left, or NO_ROOM."""
    done, at_once = 0, min(count, MOST_ROOTS)
    while done < count and nodes > 0:
        at_once, size = grow(rulebook, plan, tree, lists.roots[done : min(done + at_once, count)])
        if at_once == NO_ROOM:
            return NO_ROOM
        for root in range(at_once):
            game = games[lists.waiting[done + root]]
            game.answer, game.status = tree.nodes[root].best_slot, PLAYING
        done, nodes = done + at_once, nodes - size
    return max(nodes, 0)


@inlined
def _answer_by_thumb(
    rulebook: CompiledRules, thumbs: _Thumbs, games: Games, live: Indices, entry: int, lists: _Lists
) -> None:
    count = _list_waiting(games, live, entry, 0, 1, lists)
    merits = thumbs.merits[thumbs.firsts[entry] : thumbs.firsts[entry + 1]]
    _call(thumbs.write_first_choices, rulebook, merits, lists.roots[:count], lists.slots[:count])
    for row in range(count):
        game = games[lists.waiting[row]]
        game.answer, game.status = lists.slots[row], PLAYING


@inlined
def _list_live(games: Games, queue: Indices, live: Indices) -> int:
    count = 0
    for place in range(len(queue)):
        live[count] = queue[place]
        count += games[queue[place]].status != ENDED
    return count
