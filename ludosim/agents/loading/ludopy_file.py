"""The entry `ludopy:file=bot.py`: a Python file with a bot that was written for the package ludopy."""

import os
from pathlib import Path
from typing import Self

from ludosim.agents.contract import Agent, Place
from ludosim.agents.loading.objects import build
from ludosim.agents.loading.python_file import PythonFile
from ludosim.agents.loading.siblings import Siblings
from ludosim.agents.ludopy_bots.bot import LudopyAgent, global_luck, ludopy_package
from ludosim.agents.ludopy_bots.calls import BotCall
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.plugins.source import Source
from ludosim.agents.spec import AgentSpec
from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import folded
from ludosim.rules.rules import Rules

LUDOPY = "ludopy"
_FILE = "file"

# Each option's default and meaning, for `ludosim agents`.
OPTIONS = {
    _FILE: (None, "The bot's Python file."),
    "call": (
        None,
        "The function or method that returns the piece, such as Bot.act, if the file has several.",
    ),
    "args": (None, "The call's first arguments in order, such as dice+move_pieces."),
    "player": (0, "Which of ludopy's players the bot believes it is."),
}


class LudopyFile(PythonFile):
    """Plays a bot that was written for the package ludopy."""

    @classmethod
    def of(cls, spec: AgentSpec, folder: Path, place: Place) -> Self:
        typed = next((value for name, value in spec.settings().items() if folded(name) == _FILE), None)
        if not typed:
            raise InputError(
                "as an agent, it plays a bot written for the package ludopy; name the bot, as in "
                "ludopy:file=bot.py. For the preset of that name, write --rules ludopy"
            )
        found = OptionFiles.of(AgentSpec(LUDOPY).with_option(_FILE, typed), folder).hashes
        if not (found and typed.lower().endswith(".py")):
            raise InputError(f"file: there is no Python file {folder / os.path.expanduser(typed)}")
        (path,) = found
        return cls(Source.read(path), spec.with_option(_FILE, path), folder, place)

    def identity(self, rules: Rules) -> str:
        return str(self._spec.with_option(_FILE, self._source.path.name))

    def _make(self) -> tuple[Agent, Siblings]:
        ludopy_package()  # It comes first, since the bot may have a copy of another version beside it.
        with global_luck(0):  # Each worker must get the same bot, even if the file draws its weights.
            module, siblings = self._run()

        def agent(call: str = "", args: str = "", player: int = 0, **options: object) -> Agent:
            return LudopyAgent(BotCall(module, call, args, options), player)

        return build(agent, self.given_spec().without_option(_FILE)), siblings
