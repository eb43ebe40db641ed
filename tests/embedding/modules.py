"""Asking an embedded module in Node, and states and moves as it has them."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from ludosim.agents.plugins.protocol import state_fields

NODE = shutil.which("node")
NEEDS_NODE = [pytest.mark.slow, pytest.mark.skipif(not NODE, reason="needs Node on the PATH")]


def run_node(*arguments, given="", folder=None):
    done = subprocess.run([NODE, *arguments], input=given, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask(folder, calls):
    """Each call is a method's name and its arguments. One that throws gives {"error": message}."""
    return json.loads(run_node(Path(__file__).with_name("ask.mjs"), folder, given=json.dumps(list(calls))))


def as_json(value):
    return json.loads(json.dumps(value))


def full_state(state):
    layout = state._layout()
    further = {"last": layout.last, "finished": layout.finished, "places": state.places}
    return as_json(state_fields(state) | further)


def plain_move(move):
    return {"source": move.source, "target": move.target, "dice": list(move.dice)}
