#!/usr/bin/env python3
"""An outside program that needs no library. It captures if it can, else enters, else moves its leader."""

import json
import sys


def worth(move):
    return len(move["captured"]), move["source"] == 0, move["target"]


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"protocol": 1}), flush=True)
    elif message["type"] == "decide":
        moves = message["moves"]
        print(json.dumps({"id": message["id"], "move": moves.index(max(moves, key=worth))}), flush=True)
