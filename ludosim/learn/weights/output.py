"""What tuning and the ladder found: as data for JSON, as parts made from that, and as comments for files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ludosim.arena.result import MatchResult
from ludosim.arena.result_warnings import result_warnings
from ludosim.learn.weights.candidates import Searcher, measured_rate
from ludosim.learn.weights.levels import Level
from ludosim.learn.weights.tuning import Tuned
from ludosim.plumbing.version import versions
from ludosim.report.display import Heading, Part, TextTable
from ludosim.report.wording import number, percent, rate_with_interval

Data = dict[str, Any]
_SEED_AND_GAMES = "Seed {seed}; {games:,} games a figure, on dice that the search never saw"


def _rate(result: MatchResult) -> dict[str, float]:
    return measured_rate(result).named("win_rate")


def _lineup(result: MatchResult) -> str:
    return result.lineup.rpartition(", in ")[0]


def _common_data(results: Mapping[str, MatchResult], own_warnings: list[str]) -> Data:
    warnings = result_warnings(result._figures._replace(name=name) for name, result in results.items())
    first, *_ = results.values()
    return {
        "warnings": warnings + own_warnings,
        "games": first.stats["games"],
        "seed": first.seed,
        "versions": versions(),
    }


def win_rate_comment(result: MatchResult) -> str:
    no_winner, games = result.stats["no_winner"], result.stats["games"]
    counted = f"{games:,} fresh games"
    if no_winner:
        counted = f"the {games - no_winner:,} that had a winner, of {counted}"
    return f"Wins {rate_with_interval(_rate(result))} of {counted}: {_lineup(result)}; {result.rules}."


def tuning_data(tuned: Tuned, path: Path) -> Data:
    rows: list[Data] = [
        {"lineup": _lineup(after), "rules": dict(after.rules), "start": _rate(before), "tuned": _rate(after)}
        for before, after in zip(tuned.before, tuned.after, strict=True)
    ]
    results = {f"Before tuning, {_lineup(result)}": result for result in tuned.before}
    results |= {f"After tuning, {_lineup(result)}": result for result in tuned.after}
    found = {"tables": rows, "weights": tuned.weights, "improved": tuned.improved, "file": str(path)}
    return found | _common_data(results, [])


def tuning_parts(data: Data) -> Iterator[Part]:
    yield _SEED_AND_GAMES.format_map(data)
    rows = [
        (row["lineup"], rate_with_interval(row["start"]), rate_with_interval(row["tuned"]))
        for row in data["tables"]
    ]
    yield TextTable(["line-up"], ["start wins (95%)", "tuned wins (95%)"], rows)
    if not data["improved"]:
        yield (
            "The search found no weights that clearly beat its start, so the file has the starting weights. "
            "More --games can find a smaller gain, and more --final-games can show one."
        )
    yield f"Wrote {data['file']}"


def ladder_data(levels: Sequence[Level], paths: Mapping[float, Path]) -> Data:
    rows = [
        {
            "target": level.target,
            "in_reach": level.in_reach,
            "plays_to_lose": level.plays_to_lose,
            "depth": level.candidate.depth if isinstance(level.candidate, Searcher) else 0,
            "epsilon": level.candidate.epsilon,
            **_rate(level.result),
            "games": level.result.stats["games"],
            "file": str(paths[level.target]) if level.in_reach else None,
        }
        for level in levels
    ]
    warnings = [
        f"{percent(level.target)} is out of reach, so it has no file: "
        f"the nearest level wins {rate_with_interval(_rate(level.result))}."
        for level in levels
        if not level.in_reach
    ]
    common = _common_data({f"Level {percent(level.target)}": level.result for level in levels}, warnings)
    first = levels[0].result
    return {"levels": rows, "lineup": _lineup(first), "rules": dict(first.rules), **common}


def _how_it_plays(level: Data) -> str:
    if level["depth"]:
        return f"by search, depth {level['depth']}"
    return "to lose" if level["plays_to_lose"] else "to win"


def ladder_parts(data: Data) -> Iterator[Part]:
    yield Heading(data["lineup"])
    yield _SEED_AND_GAMES.format_map(data)
    for games in {level["games"] for level in data["levels"] if level["depth"]} - {data["games"]}:
        yield f"A level that searches had {games:,} games"
    rows = [
        (
            level["file"] or "out of reach",
            _how_it_plays(level),
            number(level["epsilon"], 3),
            percent(level["target"]),
            rate_with_interval(level),
        )
        for level in data["levels"]
    ]
    yield TextTable(["file", "plays"], ["epsilon", "target", "wins (95%)"], rows)
