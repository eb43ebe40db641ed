"""`ludosim bot`."""

import json
import sys
from typing import Annotated

from typer import Argument


def bot(agent: Annotated[str, Argument(help="Such as expectimax, or ladder/level-30.toml.")]) -> None:
    """Answer the protocol on standard input, so that an app in any language can ask an agent for moves."""
    from ludosim.agents.loading.entries import load_entry
    from ludosim.arena.protocol_bot import answers

    for answer in answers(load_entry(agent), sys.stdin.buffer):
        print(json.dumps(answer), flush=True)
