"""`ludosim bot`."""

import json
import sys
from dataclasses import dataclass
from typing import Annotated

from ludosim.plumbing.options import Option, Options, Purpose


@dataclass
class BotFlags(Options):
    """Answer the protocol on standard input, so that an app in any language can ask an agent for moves."""

    purpose = Purpose.LEARNING

    agent: Annotated[str, Option("Such as expectimax, or ladder/level-30.toml.", "AGENT", is_argument=True)]


def bot(flags: BotFlags) -> None:
    from ludosim.agents.loading.entries import load_entry
    from ludosim.arena.protocol_bot import answers

    for answer in answers(load_entry(flags.agent), sys.stdin.buffer):
        print(json.dumps(answer), flush=True)
