"""An entry's parsed form, and its way back to text."""

from pathlib import Path

import pytest

from ludosim.agents.spec import AgentSpec

FILES = {Path("/bots/bot.py"), Path("/a:b/lr=0.1/bot.py"), Path("C:/bots/bot.py"), Path("fast")}


def parse(text):
    return AgentSpec.parse(text, built_ins=["fast", "habits"], is_file=FILES.__contains__)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("fast", ("fast", "", None)),
        ("habits@2:player=random,file=/a:b/mine.py", ("habits", "player=random,file=/a:b/mine.py", "2")),
        ("/bots/bot.py::Bot, depth=2,", (Path("/bots/bot.py"), ":Bot, depth=2,", None)),
        ("/a:b/lr=0.1/bot.py:net=C:/a.pt", (Path("/a:b/lr=0.1/bot.py"), "net=C:/a.pt", None)),
        ("C:/bots/bot.py", (Path("C:/bots/bot.py"), "", None)),
        ("cmd:node '/my bots/bot.js' a,b", ("cmd", "node '/my bots/bot.js' a,b", None)),
        ("shop@home:depth=2", ("shop@home", "depth=2", None)),
    ],
)
def test_text_is_parsed_and_spelled_again_unchanged(text, parts):
    assert parse(text) == parts
    assert str(parse(text)) == str(parse(text).with_paths({})) == text


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("fast@1", "fast@1:depth=3"),
        ("/bots/bot.py:Depth = 2,rate=1,", "/bots/bot.py:rate=1,depth=3"),
        ("/bots/bot.py:Bot:depth=2", "/bots/bot.py:Bot,depth=3"),
        ("/bots/bot.py:Bot:rate=1", "/bots/bot.py:Bot:rate=1,depth=3"),
        ("/a:b/lr=0.1/bot.py", "/a:b/lr=0.1/bot.py:depth=3"),
        ("C:/bots/bot.py:depth=2", "C:/bots/bot.py:depth=3"),
    ],
)
def test_an_option_replaces_one_of_its_name(text, changed):
    assert str(parse(text).with_option("depth", 3)) == changed


@pytest.mark.parametrize("options", ["", ",", "a,,b,", "a=\"x\",b='y'", 'a=",b', "Bot:a=1, b = 2"])
def test_options_end_at_each_comma_that_is_not_in_a_quoted_value(options):
    assert AgentSpec("bot", options).arguments == options.split(",")
    assert AgentSpec("bot", f'c="1,2",{options}').arguments == ['c="1,2"', *options.split(",")]


@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("/a:b/lr=0.1/bot.py:Bot,depth=2", "/my copy.py:Bot,depth=2"),
        ("habits@2:file=/a:b/lr=0.1/bot.py", "habits@2:file=/my copy.py"),
        ("cmd:python /a:b/lr=0.1/bot.py -v", "cmd:python '/my copy.py' -v"),
    ],
)
def test_a_file_is_found_and_replaced_wherever_it_is_named(text, moved):
    file = Path("/a:b/lr=0.1/bot.py")
    assert file in parse(text).paths()
    assert str(parse(text).with_paths({file: Path("/my copy.py")})) == moved
