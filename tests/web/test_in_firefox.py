"""The board and its export in a second browser engine."""

import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread

from browsers import eventually, firefox
from ludosim.game.drawing.colours import RED, YELLOW


@pytest.fixture
def tab(tmp_path):
    with firefox(tmp_path) as tab:
        yield tab


def download(path, ending):
    eventually(lambda: path.exists() and path.read_bytes().endswith(ending))
    return path


@pytest.mark.slow
def test_a_piece_is_moved_on_the_board_and_the_board_is_saved(tab, address, tmp_path):
    tab.open(f"{address}#edit/{urlencode({'position': 'classic players=2: 0,0,5,17/0,0,0,9'})}")
    tab.click("[data-seat='0'][data-progress='17']")
    tab.click("[data-spot='30']")
    eventually(lambda: "5,30/" in tab.text(".board title"))

    tab.click("#save-svg")
    drawing = ElementTree.parse(download(tmp_path / "position.svg", b"</svg>")).getroot()
    pieces = {
        (each.get("data-seat"), each.get("data-progress")): each
        for each in drawing.iterfind(".//*[@data-seat]")
    }
    assert set(pieces) == {("0", "0"), ("0", "5"), ("0", "30"), ("1", "0"), ("1", "9")}

    tab.click("#save-png")
    pixels = imread(download(tmp_path / "position.png", b"IEND\xaeB`\x82"))
    left, top, side, _ = map(int, drawing.get("viewBox").split())
    for piece, colour in [(("0", "30"), RED), (("1", "9"), YELLOW)]:
        x, y = map(int, re.findall(r"\d+", pieces[piece].get("transform")))
        beside_its_letter = (y - top) * len(pixels) // side, (x + 10 - left) * len(pixels) // side
        assert to_hex(pixels[beside_its_letter]) == colour.fill
