import re
from io import BytesIO

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.font_manager import fontManager

from ludosim.report.canvas import Canvas

pytestmark = pytest.mark.slow


@pytest.fixture
def figure():
    return Canvas(["h\N{LATIN SMALL LETTER E WITH ACUTE}llo"], "win rate", for_browser=False).finish()


def font_type(figure, kind):
    """The first that is named. A TrueType font in PostScript may go on to define a stand-in of Type 3."""
    figure.savefig(file := BytesIO(), format=kind)
    return re.search(rb"(?:/Subtype /|/FontType )(Type3|CIDFontType2|\d+)", file.getvalue())[1].decode()


@pytest.mark.parametrize(("kind", "truetype"), [("pdf", "CIDFontType2"), ("eps", "42")])
def test_fonts_are_saved_as_truetype_and_the_users_settings_stay(figure, kind, truetype):
    assert font_type(figure, kind) == truetype
    assert matplotlib.rcParams["pdf.fonttype"] == matplotlib.rcParams["ps.fonttype"] == 3


def test_a_page_among_others_is_written_for_the_fonts_of_its_file(figure):
    with matplotlib.rc_context({"pdf.compression": 0}), PdfPages(file := BytesIO()) as pages:
        pages.savefig(figure)
    assert b"/Type3" in file.getvalue()
    assert b"\x00w" not in file.getvalue()  # two bytes to a letter would be for TrueType


def test_a_font_with_postscript_outlines_is_not_passed_off_as_truetype(figure, tmp_path, monkeypatch):
    builder, glyphs = FontBuilder(1000, isTTF=False), [".notdef", "a"]
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap({ord("a"): "a"})
    builder.setupCFF(
        "Outlines", {}, {name: T2CharStringPen(500, None).getCharString() for name in glyphs}, {}
    )
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Outlines", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "outlines.otf")
    monkeypatch.setattr(fontManager, "ttflist", list(fontManager.ttflist))
    fontManager.addfont(tmp_path / "outlines.otf")
    figure.text(0, 0, "a", fontfamily=["DejaVu Sans", "Outlines"])
    assert font_type(figure, "eps") == "3"
