import gymnasium
import numpy as np
import pytest
from PIL import ImageColor

from ludosim import State
from ludosim.envs import LudoAECEnv, LudoVectorEnv
from ludosim.envs.rendering import rendered
from ludosim.game.drawing.colours import GREEN, RED
from ludosim.game.drawing.grid import cell_of


@pytest.mark.parametrize(
    ("rules", "side"), [("classic", 480), ("parchis", 608), ("german", 352), ("danish", 480), ("points", 480)]
)
def test_each_environment_renders_the_pixels_that_stable_baselines_asks_for(rules, side):
    options = {"rules": rules, "render_mode": "rgb_array"}
    envs = gymnasium.make("ludosim/Ludo-v2", **options), LudoAECEnv(**options), LudoVectorEnv(2, **options)
    for env in envs:
        env.reset(seed=1)
    frames = [envs[0].render(), envs[1].render(), *envs[2].render()]
    assert [(frame.shape, frame.dtype) for frame in frames] == [((side, side, 3), np.uint8)] * 4


def test_text_is_the_picture_of_the_position():
    env = LudoAECEnv(render_mode="ansi")
    env.reset(seed=1)
    assert env.render() == env.position().picture()


@pytest.mark.parametrize("details", ["tries=1", "turns_left=5", "misses=0,2"])
def test_the_pixels_show_the_counts_even_on_the_smallest_board(details):
    position = "classic players=2 arm=3 entry_tries=3 sure_six_after=4 turn_limit=9: 0,0,0,0/0,0,0,0 turn=1"
    frames = [rendered(State.parse(text), "rgb_array") for text in (position, f"{position} {details}")]
    assert not np.array_equal(*frames)


def test_pieces_are_drawn_on_their_squares_even_where_colours_share_one():
    state = State.parse("0,0,5,22/0,0,9,20/0,0,0,0/0,0,0,0 turn=0")
    cells = rendered(state, "rgb_array").reshape(15, 32, 15, 32, 3)

    def colours_on(seat, progress):
        row, column = cell_of(state.rules, seat, progress)
        pixels = set(map(tuple, cells[row, :, column].reshape(-1, 3).tolist()))
        return [colour.name for colour in (RED, GREEN) if ImageColor.getrgb(colour.fill) in pixels]

    assert colours_on(0, 5) == ["Red"]
    assert colours_on(1, 20) == ["Green"]
    assert colours_on(0, 22) == colours_on(1, 9) == ["Red", "Green"]
    assert colours_on(0, 6) == []
