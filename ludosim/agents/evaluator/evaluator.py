"""A trained network with the rules that it learned, and its file."""

import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ludosim.agents.evaluator.network import (
    SHAPES,
    Chances,
    CompiledNetwork,
    Layers,
    chances,
    compiled_network,
)
from ludosim.agents.evaluator.older_formats import OLDER_SHAPES, widened
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.storage import file_hash
from ludosim.rules.board import BOARDS
from ludosim.rules.fields import Bearing
from ludosim.rules.idle import idle_fields
from ludosim.rules.in_commands import rules_in_command
from ludosim.rules.rules import Rules, board_words, changes_between, fields_that_bear, pieces_needed

_FORMAT = 4
_SHAPES_BY_FORMAT = {**OLDER_SHAPES, _FORMAT: SHAPES}
_MAX_UNPACKED_BYTES = 20_000_000
RESPONSE_KEY = "against"  # only the file of a best response has this array


class About(NamedTuple):
    """An evaluator's name and rules, which are known before it has been learned."""

    name: str
    rules: Rules | None

    def unlearned_fields(self, rules: Rules, at_least: Bearing = Bearing.OPENING) -> list[str]:
        """List the fields in which `rules` differ from those that the evaluator is known to have learned."""
        if not self.rules:
            return []
        changed = changes_between(self.rules, rules).keys() - {"pieces_to_win", *idle_fields(rules)}
        # A network sees absent pieces as home, so it matters only how many need not get there.
        if rules.pieces - pieces_needed(rules) != self.rules.pieces - pieces_needed(self.rules):
            changed.add("pieces_to_win")
        return [field for field in fields_that_bear(rules, at_least) if field in changed]


@dataclass(frozen=True, eq=False)
class Evaluator:
    layers: Layers  # of int16
    board: str
    players: int
    rules: Rules | None  # None if its file does not say
    command: str = ""  # the command that trained it
    name: str = ""
    sha256: str = ""

    @property
    def about(self) -> About:
        return About(self.name, self.rules)

    @cached_property
    def network(self) -> CompiledNetwork:
        return compiled_network(self.layers, self.players)

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        return chances(rulebook, self.network, positions)

    def check_suits(self, rules: Rules) -> None:
        own = board_words(self.rules) if self.rules else f"the {self.board} board"
        if board_words(rules) != own or (rules.players == 2) != (self.players == 2):
            raise InputError(
                f"{self.name} was trained for {self.players} players on {own}, not for "
                f"{rules.players} on {board_words(rules)}; train one with `ludosim train`"
            )

    def to_bytes(self) -> bytes:
        return as_npz(self.arrays())

    def arrays(self) -> dict[str, Any]:
        about: dict[str, Any] = {
            "format": _FORMAT,
            "board": self.board,
            "players": self.players,
            "command": self.command,
        }
        if self.rules:
            about["rules"] = json.dumps(self.rules.model_dump())
        return about | self.layers._asdict()

    @classmethod
    def read(cls, path: Path) -> Self:
        with located(path):
            arrays = read_arrays(path)
            if RESPONSE_KEY in arrays:
                raise InputError(
                    "it is a response to one bot, and judges only its own games against that bot; name it as "
                    "an agent, or give a file that was trained without `against`"
                )
        return cls.of_arrays(arrays, path)

    @classmethod
    def of_arrays(cls, arrays: dict[str, Any], path: Path) -> Self:
        with located(path):
            try:
                version, players = int(arrays["format"]), int(arrays.get("players", 0))
                if version in _SHAPES_BY_FORMAT:
                    layers = Layers(*(np.ascontiguousarray(arrays[name]) for name in Layers._fields))
                    board, command = str(arrays["board"]), str(arrays["command"])
                    rules = _learned_rules(arrays)
            except InputError as error:
                raise InputError(f"its rules are not known here ({error}); upgrade ludosim") from None
            except (KeyError, TypeError, ValueError):
                raise InputError("it is not an evaluator from `ludosim train`") from None
            if version not in _SHAPES_BY_FORMAT:
                raise InputError(f"its format is {version}, not 1 to {_FORMAT}; upgrade ludosim")
            shapes = _SHAPES_BY_FORMAT[version]
            shapes_fit = all(arrays[name].shape == shape for name, shape in shapes.items())
            if not (shapes_fit and all(layer.dtype == np.int16 for layer in layers) and board in BOARDS):
                raise InputError("its arrays are not those of an evaluator from `ludosim train`")
        return cls(widened(layers), board, players, rules, command, path.stem, file_hash(path) or "")


def _learned_rules(arrays: dict[str, Any]) -> Rules | None:
    if "rules" in arrays:
        return Rules(**json.loads(str(arrays["rules"])))
    return rules_in_command(str(arrays["command"]), "train")  # only there may format 1 name them


def as_npz(arrays: dict[str, Any]) -> bytes:
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def read_arrays(path: Path) -> dict[str, Any]:
    """Read the arrays of an .npz file. Pickles are refused, so reading runs no code."""
    try:
        with zipfile.ZipFile(path) as archive:
            too_large = sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES
        if not too_large:
            with np.load(path, allow_pickle=False) as arrays:
                return {name: np.asarray(array) for name, array in arrays.items()}
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror}); check the path") from None
    except Exception as error:  # zipfile, zlib and NumPy each have errors of their own for a damaged file
        raise InputError(f"it is damaged, or not an .npz file of plain arrays ({error})") from None
    raise InputError(f"it holds more than the limit of {_MAX_UNPACKED_BYTES:,} bytes")
