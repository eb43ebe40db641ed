"""A trained network with the rules that it learned, and its file."""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ludosim.agents.evaluator.network import (
    LARGE,
    SMALL,
    Chances,
    CompiledNetwork,
    Layers,
    chances,
    compiled_network,
    size_of,
)
from ludosim.engine.packed import PackedPositions
from ludosim.engine.rulebook import CompiledRules
from ludosim.errors import InputError, located
from ludosim.inputs import read_settings
from ludosim.rules.board import BOARDS
from ludosim.rules.rules import Rules
from ludosim.rules.stored import stored_fields
from ludosim.storage import file_hash

_SIZES = {1: SMALL, 2: LARGE}  # by the format of the file
_FORMATS = {size: version for version, size in _SIZES.items()}
_RULES_IN_COMMAND = re.compile(r"ludosim train --rules (?P<preset>\S+)(?P<settings>(?: --set \S+)*)")
_MAX_UNPACKED_BYTES = 10_000_000


class About(NamedTuple):
    """What can be said of an evaluator before it has been learned."""

    name: str
    rules: Rules | None
    is_large: bool


@dataclass(frozen=True, eq=False)
class Evaluator:
    layers: Layers  # of int16
    board: str
    players: int
    rules: Rules | None  # None if its file does not say
    command: str = ""  # that trained it
    name: str = ""
    sha256: str = ""

    @property
    def about(self) -> About:
        return About(self.name, self.rules, size_of(self.layers) == LARGE)

    @cached_property
    def network(self) -> CompiledNetwork:
        return compiled_network(self.layers, self.players)

    def chances(self, rulebook: CompiledRules, positions: PackedPositions) -> Chances:
        return chances(rulebook, self.network, positions)

    def check_suits(self, rules: Rules) -> None:
        if rules.board != self.board or (rules.players == 2) != (self.players == 2):
            raise InputError(
                f"{self.name} was trained for {self.players} players on the {self.board} board, not for "
                f"{rules.players} on the {rules.board} board; train one with `ludosim train`"
            )

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        about: dict[str, Any] = {
            "format": _FORMATS[size_of(self.layers)],
            "board": self.board,
            "players": self.players,
            "command": self.command,
        }
        if self.rules:
            about["rules"] = json.dumps(stored_fields(self.rules))
        np.savez_compressed(file, **about, **self.layers._asdict())
        return file.getvalue()

    @classmethod
    def read(cls, path: Path) -> Self:
        with located(path):
            arrays = read_arrays(path)
            try:
                version, players = int(arrays["format"]), int(arrays.get("players", 0))
                if version in _SIZES:
                    layers = Layers(*(np.ascontiguousarray(arrays[name]) for name in Layers._fields))
                    board, command = str(arrays["board"]), str(arrays["command"])
                    rules = _learned_rules(arrays)
            except InputError as error:
                raise InputError(f"its rules are not known here ({error}); upgrade ludosim") from None
            except (KeyError, TypeError, ValueError):
                raise InputError("it is not an evaluator from `ludosim train`") from None
            if version not in _SIZES:
                raise InputError(f"its format is {version}, not 1 or 2; upgrade ludosim")
            shapes_fit = all(arrays[name].shape == shape for name, shape in _SIZES[version].shapes.items())
            if not (shapes_fit and all(layer.dtype == np.int16 for layer in layers) and board in BOARDS):
                raise InputError("its arrays are not those of an evaluator from `ludosim train`")
        return cls(layers, board, players, rules, command, path.stem, file_hash(path) or "")


def _learned_rules(arrays: dict[str, Any]) -> Rules | None:
    """A file of ludosim 0.1.0 has them only in the command that made it."""
    if "rules" in arrays:
        return Rules(**json.loads(str(arrays["rules"])))
    if found := _RULES_IN_COMMAND.search(str(arrays["command"])):
        return Rules.preset(found["preset"], **read_settings(found["settings"].split(" --set ")[1:]))
    return None


def read_arrays(path: Path) -> dict[str, Any]:
    """The arrays of an .npz file. Pickles are refused, so reading runs no code."""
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
