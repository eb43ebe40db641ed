"""A command and its function take the same options."""

import inspect

import pytest
from typer.main import get_command

import ludosim
from ludosim.cli.main import app

FUNCTIONS = ("run", "compare", "balance", "guide", "tune", "ladder", "train", "solve", "reproduce")
FUNCTIONS += ("design", "skill", "handicap", "export")
ONLY_ON_THE_COMMAND_LINE = {"json", "require_better"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_flag_is_a_keyword(name):
    options = [each for each in get_command(app).commands[name].params if each.param_type_name == "option"]
    flags = {each.opts[0].removeprefix("--").replace("-", "_") for each in options}
    in_rules = set() if name == "balance" else {"set"}
    assert flags - ONLY_ON_THE_COMMAND_LINE - in_rules <= set(
        inspect.signature(getattr(ludosim, name)).parameters
    )
