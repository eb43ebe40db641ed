"""The functions that an embedded module's JavaScript calls. They only hand work to the engine and the agents.

Each takes the memory, and works on its one position. JavaScript has checked the numbers that it gives.
"""

import numpy as np

from ludosim.agents.evaluator.network import CERTAIN
from ludosim.agents.search.races import finisher_count, is_won
from ludosim.analysis.endings.forecast import QUICK, forecast
from ludosim.analysis.endings.lines import Judge
from ludosim.embedding.memory import WIN_NETWORK, Memory
from ludosim.embedding.searching import Searcher, are_won, best_slot, finish_throws
from ludosim.embedding.states import read_state, write_moves, write_state
from ludosim.engine.batch import NO_SLOT, Batch
from ludosim.engine.packed import TURNS_LEFT, flag
from ludosim.engine.single_step import step_position
from ludosim.engine.streams import AGENT_STREAM, seeded
from ludosim.engine.vector.compiling import inlined
from ludosim.engine.vector.records import one_row
from ludosim.loop.advance import play_queue
from ludosim.loop.games import GAME, PLAYING, WAITING, position_seed

_BLANK_GAME = np.zeros(1, GAME)


def start(memory: Memory, first: int) -> int:
    memory.position[0] = memory.openings[first]
    return 0


def read(memory: Memory) -> int:
    """Take the message's state as the position, or return a `Fault`."""
    fault = read_state(memory.rulebook[0], memory.places[0], memory.message[0], memory.position[0])
    return fault or step(memory, NO_SLOT, 0, 0, 0)


def write(memory: Memory) -> int:
    """Put the position and its moves into the message, and count the moves."""
    write_state(memory.rulebook[0], memory.position[0], memory.message[0])
    return write_moves(memory.rulebook[0], memory.position[0], memory.message[0])


@inlined
def step(memory: Memory, slot: int, first: int, second: int, third: int) -> int:
    """Play the slot, or with NO_SLOT throw the faces."""
    step_position(memory.rulebook[0], memory.position[0], Batch(), slot, first, second, third)
    return 0


def luck_of_game(memory: Memory, seed: int, game: int) -> int:
    """Give the message the stream with which the agents begin that game of a match."""
    luck = memory.message[0].luck
    luck[0], luck[1] = seeded(seed, game, AGENT_STREAM)
    return 0


def luck_of_position(memory: Memory, seed: int) -> int:
    """With the position mixed in, one seed can serve a whole game and still give each decision a new draw."""
    luck = memory.message[0].luck
    luck[0], luck[1] = seeded(position_seed(seed, 0, memory.position[0]), 0, AGENT_STREAM)
    return 0


def choose(memory: Memory, agent: int) -> int:
    """Return the agent's slot. As in a match, it takes a step of the loop, which may ask the search."""
    games, queue, luck = np.empty(1, GAME), np.empty(1, np.int64), memory.message[0].luck
    games[0], queue[0] = _BLANK_GAME[0], 0
    game, policies = games[0], one_row(memory.policies, agent)
    game.position, game.status, game.answer = memory.position[0], PLAYING, NO_SLOT
    game.agent_stream[0], game.agent_stream[1] = luck[0], luck[1]
    play_queue(memory.rulebook, policies, 0, games, None, None, queue, None, 0, 1)
    luck[0], luck[1] = game.agent_stream[0], game.agent_stream[1]
    if game.status != WAITING:
        return int(game.slot)
    placed = 0 if memory.rulebook[0].teams else int(finisher_count(game.position["flags"]))
    search = memory.searches[agent, placed]
    network = one_row(memory.networks, search.network)
    searcher = Searcher(memory.rulebook, network, placed, search.throws, search.most, search.within)
    return best_slot(searcher, memory.position)


def judge(memory: Memory) -> int:
    """Give the message each seat's chance of winning, as `Positions.chances` does."""
    rules, flags, chances = memory.rulebook[0], memory.position[0]["flags"], memory.message[0].chances
    searcher = Searcher(memory.rulebook, one_row(memory.networks, WIN_NETWORK), 0, 0, 0, 0)
    if rules.turn_limit and flag(flags, TURNS_LEFT) <= QUICK.turns and not is_won(flags, rules.teams, 0):
        by_search = Judge(searcher, finish_throws, are_won)
        wins = forecast(memory.rulebook, by_search, memory.position, QUICK.steps, QUICK.playouts).wins
        for seat in range(rules.players):
            chances[seat] = wins[seat * rules.corner_stride]
    else:
        values = finish_throws(searcher, memory.position)[1]
        for seat in range(rules.players):
            chances[seat] = values[0, seat * rules.corner_stride] / CERTAIN
    return 0


EXPORTS = start, read, write, step, luck_of_game, luck_of_position, choose, judge
