from diarist import Diarist, diary_of
from ludosim import AgentError, Rules
from ludosim.agents.loading.entries import load_entries
from ludosim.web.bots import Bot
from ludosim.web.live_game import LiveGame
from ludosim.web.seats import Seat

RULES = Rules(players=3, pieces=2, start_out=2, turn_limit=12)


def play_against_a_person(diarist):
    """The game, and the faults after which the person had the bot try again."""
    bot = Bot(load_entries(diarist)[0].agent, RULES, "bot")
    game = LiveGame(RULES, [Seat("one", None, bot), Seat("person", None, None), Seat("two", None, bot)])
    faults = []
    while game.due:
        try:
            game.advance(str(game.state.moves[0]) if game.due == "choice" else None)
        except AgentError as fault:
            faults.append(str(fault))
    return game, faults


def test_a_bot_in_two_seats_sees_the_whole_game_once():
    game, faults = play_against_a_person(diarist := Diarist())
    assert (diarist.games, faults) == ([diary_of(game.record())], [])


def test_a_step_that_a_bot_fails_to_observe_is_tried_again():
    class FailsOnce(Diarist):
        has_failed = False

        def observe(self, state, step):
            if not self.has_failed:
                self.has_failed = True
                raise KeyError("once")
            super().observe(state, step)

    game, (fault,) = play_against_a_person(diarist := FailsOnce())
    assert fault.startswith("bot raised KeyError: 'once'")
    assert diarist.games == [diary_of(game.record())]


def test_a_fault_at_the_end_is_logged_and_the_result_stands():
    class BadLoser(Diarist):
        def game_over(self, state):
            raise KeyError("no")

    game, faults = play_against_a_person(BadLoser())
    assert (game.state.over, faults) == (True, [])
    assert game.log[-1].startswith("bot raised KeyError: 'no'")
    game.record().verify()
