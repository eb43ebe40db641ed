"""`ludosim guide`, and the agent that plays its rules of thumb."""

import re

import numpy as np
import pytest

import ludosim
from ludosim import State
from ludosim.agents.builtin.rules_of_thumb import Thumb
from ludosim.agents.contract import Questions

SHORT_GAME = ["--set=players=2", "--set=pieces=2", "--set=entry=any", "--set=pieces_to_win=1"]
CLAIM = 'def mine(moves):\n    """<b>Go</b> | ![far](x.png)"""\n    return moves.most(moves.target)\n'


@pytest.mark.slow
def test_a_guide_is_whole_in_both_forms_and_reproduces(command, tmp_path):
    folder, claim = tmp_path / "guide", tmp_path / "mine.py"
    claim.write_text(CLAIM)
    done = command(
        "guide", *SHORT_GAME, "--claim", claim, "--games=96", "--seed=1", "--jobs=1", "--out", folder
    )
    assert done.code == 0, done.err
    text, page = ((folder / name).read_text("utf-8") for name in ("appendix.md", "appendix.html"))
    guide, guide_page = ((folder / name).read_text("utf-8") for name in ("guide.md", "guide.html"))
    run = ludosim.load(folder)
    assert guide.startswith("# A strategy guide to classic Ludo (two players, two pieces each")
    assert guide_page.count("data:image/svg+xml") == len(run.examples) > 0
    assert '<a href="appendix.html">' in guide_page
    assert len(guide.split()) < 1400
    assert not re.search("Hold a wall|Attack the leader", guide + text + done.out)
    assert "real games" not in guide + text
    for rule in run.rules_of_thumb["rule"]:
        assert all(rule in form for form in (text, page, guide, done.out))
    assert f"needs {run.throws_to_finish['throws'][1]:.2f} throws" in page
    linked = re.findall(r"(?<!\\)\]\((.+?)\)", text)
    assert all((folder / path).is_file() for path in linked)
    assert (
        page.count('<img src="data:')
        == page.count("<img")
        == sum(path.endswith("png") for path in linked)
        > 7
    )
    assert "<h3>&lt;b&gt;Go&lt;/b&gt; | ![far](x.png)</h3>" in page
    assert '<a href="guide.html">' in (folder / "report.html").read_text("utf-8")
    assert "the first piece home wins" in text
    assert "never applies" not in (text + done.out).lower()
    assert not re.search(r"\b(nan|None)\b", text + guide)
    assert command("reproduce", folder, "--sample=1", "--jobs=1").code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('kind = "guide"\nagents = ["random"]', "agents is not for the kind"),
        ('kind = "guide"\n[sweep]\nplayers = [2, 3]', "sweep is not for the kind"),
        ('kind = "guide"\nclaims = "lost.py"', "lost.py"),
        ('agents = ["random"]\nclaims = ["mine.py"]', "claims is not for the kind 'match'"),
    ],
)
def test_a_bad_config_is_refused_and_writes_nothing(command, tmp_path, lines, words):
    config = tmp_path / "guide.toml"
    config.write_text(lines)
    done = command("run", config, "--out", tmp_path / "out")
    assert (done.code, words in done.err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("order", "source"),
    [("enter+capture", 0), ("Capture enter", 5), ("home+capture", 5), ("escape", 30), ("none", 44)],
)
def test_each_rule_of_thumb_comes_before_the_later_ones(order, source):
    # With a 6: the piece on 5 can capture, and the piece on 30 has a chaser two squares behind.
    state = State.of(ludosim.Rules(players=2), [[0, 5, 30, 44], [0, 0, 2, 37]]).roll(6)
    decider = Thumb(order=order).decider(state.rules, 0)
    (slot,) = decider.decide(Questions(state._position, np.arange(1)))
    assert state.pieces[0][slot] == source


@pytest.mark.parametrize(
    ("preset", "order", "source"),
    [("danish", "none", 19), ("danish", "dodge", 6), ("danish", "jump", 2), ("classic", "jump+dodge", 19)],
)
def test_rules_of_thumb_see_jumps_and_repulses(preset, order, source):
    # With a 3: the piece on 2 jumps, and the piece on 19 lands on a rival's globe.
    state = State.of(ludosim.Rules.preset(preset, players=2), [[0, 2, 6, 19], [0, 0, 0, 48]]).roll(3)
    decider = Thumb(order=order).decider(state.rules, 0)
    (slot,) = decider.decide(Questions(state._position, np.arange(1)))
    assert state.pieces[0][slot] == source


@pytest.mark.parametrize(
    ("order", "words"), [("captur", "capture"), ("enter+capture+home+stay+lane+wait+pair", "the limit is 6")]
)
def test_a_bad_order_is_refused(command, order, words):
    done = command("match", f"thumb:order={order}", "random")
    assert (done.code, words in done.err) == (2, True)
