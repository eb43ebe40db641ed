"""All the matches that a config asks for, checked before any is played."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ludosim.arena.match import Match
from ludosim.studies.config import Config

MAX_MATCHES = 50_000


class Key(NamedTuple):
    variant: str
    match: str


Tables = Mapping[str, pd.DataFrame]


class Plan(NamedTuple):
    config: Config
    seed: int
    matches: dict[Key, Match]
    skipped: dict[str, str]
