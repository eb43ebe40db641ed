"""What tuning and the ladder found, for the terminal, for JSON and for the comments of weights files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ludosim.arena.result import MatchResult
from ludosim.learn.weights.levels import Level
from ludosim.learn.weights.tuning import Tuned
from ludosim.report.terminal import console, table
from ludosim.report.wording import percent, rate_with_interval
from ludosim.version import versions

Data = dict[str, Any]


def _rate(result: MatchResult) -> Data:
    row = result.standings.iloc[0]
    return {name: float(row[name]) for name in ("win_rate", "win_rate_low", "win_rate_high")}


def _setup(result: MatchResult) -> Data:
    return {"games": result.stats["games"], "seed": result.seed, "versions": versions()}


def _lineup(result: MatchResult) -> str:
    return result.lineup.rpartition(", in ")[0]


def win_rate_comment(result: MatchResult) -> str:
    return (
        f"Wins {rate_with_interval(_rate(result))} of {result.stats['games']:,} fresh games: "
        f"{_lineup(result)}; {result.rules}."
    )


def tuning_data(tuned: Tuned, path: Path) -> Data:
    pairs = list(zip(tuned.before, tuned.after, strict=True))
    warnings = [warning for pair in pairs for result in pair for warning in result.warnings]
    warnings += [
        f"The starting weights did better in {_lineup(after)}. Give the search more --games."
        for before, after in pairs
        if _rate(after)["win_rate_high"] < _rate(before)["win_rate_low"]
    ]
    return {
        "tables": [
            {
                "lineup": _lineup(after),
                "rules": dict(after.rules),
                "start": _rate(before),
                "tuned": _rate(after),
            }
            for before, after in pairs
        ],
        "weights": tuned.weights,
        "file": str(path),
        "warnings": warnings,
        **_setup(tuned.after[0]),
    }


def print_tuning(data: Data) -> None:
    out = console()
    out.print(f"Seed {data['seed']}; {data['games']:,} games a figure, on dice that the search never saw")
    rows = [
        (each["lineup"], rate_with_interval(each["start"]), rate_with_interval(each["tuned"]))
        for each in data["tables"]
    ]
    out.print(table(["table"], ["start wins (95%)", "tuned wins (95%)"], rows))
    out.print(f"Wrote {data['file']}", soft_wrap=True)


def ladder_data(levels: Sequence[Level], paths: Mapping[float, Path]) -> Data:
    warnings = [warning for level in levels for warning in level.result.warnings]
    warnings += [
        f"{percent(level.target)} is out of reach, so it has no file: "
        f"the nearest level wins {rate_with_interval(_rate(level.result))}."
        for level in levels
        if not level.in_reach
    ]
    return {
        "levels": [
            {
                "target": level.target,
                "in_reach": level.in_reach,
                "plays_to_lose": level.plays_to_lose,
                "epsilon": level.candidate.epsilon,
                **_rate(level.result),
                "file": str(paths[level.target]) if level.in_reach else None,
            }
            for level in levels
        ],
        "lineup": _lineup(levels[0].result),
        "rules": dict(levels[0].result.rules),
        "warnings": list(dict.fromkeys(warnings)),
        **_setup(levels[0].result),
    }


def print_ladder(data: Data) -> None:
    out = console()
    out.print(data["lineup"], style="bold")
    out.print(f"Seed {data['seed']}; {data['games']:,} games a figure, on dice that the search never saw")
    rows = [
        (
            level["file"] or "out of reach",
            "to lose" if level["plays_to_lose"] else "to win",
            f"{level['epsilon']:.3f}",
            percent(level["target"]),
            rate_with_interval(level),
        )
        for level in data["levels"]
    ]
    out.print(table(["file", "plays"], ["epsilon", "target", "wins (95%)"], rows))
