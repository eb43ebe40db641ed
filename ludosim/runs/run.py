"""Running a config into a folder."""

import time
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ludosim.agents.builtin.registry import newest_versions
from ludosim.agents.contract import BuiltIn
from ludosim.agents.plugins.user_code import prints_to_stderr
from ludosim.arena.executor import Executor
from ludosim.arena.match import Match, MatchOptions
from ludosim.arena.scheduler import play_all
from ludosim.plumbing.interrupts import noting_on_interrupt
from ludosim.plumbing.notices import log
from ludosim.plumbing.progress import progress_bar
from ludosim.plumbing.storage import written_together
from ludosim.runs.config.experiment import Config
from ludosim.runs.executor import open_executor
from ludosim.runs.kinds import KINDS
from ludosim.runs.load import NewPlay, PathLike, Run, as_path, load
from ludosim.runs.plan import AgentLoader, Key, Plan, Stages
from ludosim.runs.resumable_match import ResumableMatch
from ludosim.runs.store.agent_files import keep_copies, mark_changed_files
from ludosim.runs.store.chunks import chunk_stores
from ludosim.runs.store.folder import (
    Destination,
    add_stage,
    check_plug_ins_unchanged,
    choose_folder,
    lock_folder,
)
from ludosim.runs.store.rows import RowColumns
from ludosim.runs.store.tables import result_files


def run_experiment(
    config: Config,
    source: Path | None,
    out: PathLike | None,
    options: MatchOptions,
    scheduler: str | None = None,
) -> Run:
    """Play what the folder still lacks, and write its tables and report. `source` is the config's file."""
    with noting_on_interrupt("Finished chunks are saved: give the same command again to resume."):
        destination = destination_for(config, source, out, options.jobs)
        with open_executor(options, scheduler) as executor:
            executor.check_device(match.fixture for match in destination.plan.matches.values())
            check_plug_ins_unchanged(destination, executor)
            with lock_folder(destination):
                keep_copies(destination.folder, destination.manifest.files)
                matches = resumable_matches(destination)
                _announce(destination, matches)
                began = time.perf_counter()
                _play(matches, executor)
                matches += _play_later_stages(destination, matches, executor)
                seconds = time.perf_counter() - began
                run = _finish(destination, matches, options.jobs)
    new_games = sum(each.new_games for each in matches)
    run._new_play = NewPlay(
        destination.folder, new_games, seconds, sum((each.gpu_games for each in matches), Counter())
    )
    return run


def _play(matches: Sequence[ResumableMatch], executor: Executor) -> None:
    with progress_bar() as on_progress, prints_to_stderr():

        def on_result(done: float, total: float | None, words: str) -> None:
            on_progress(done, total, words)
            import_module("ludosim.report.canvas")  # matplotlib is slow to load, and the workers play on

        play_all(matches, executor, on_result)


def _play_later_stages(
    destination: Destination, latest: Sequence[ResumableMatch], executor: Executor
) -> list[ResumableMatch]:
    """A resumed run makes the same choices again, from the saved games."""
    plan, played = destination.plan, list[ResumableMatch]()
    if stages_of := KINDS[plan.config.kind].stages:
        stages = stages_of(plan.config, plan.seed, AgentLoader(Path(), plan.agent_versions))
        next(stages)
        while stage := _next_stage(stages, latest):
            first = len(plan.matches)
            add_stage(destination, stage)
            latest = resumable_matches(destination, first)
            _discard_damaged(latest)
            _play(latest, executor)
            played += latest
    return played


def _next_stage(stages: Stages, latest: Sequence[ResumableMatch]) -> dict[Key, Match] | None:
    try:
        return stages.send({each.key: each.result() for each in latest})
    except StopIteration:
        return None


def destination_for(
    config: Config, source: Path | None, out: PathLike | None, jobs: int | None
) -> Destination:
    destination = choose_folder(config, source, None if out is None else as_path("out", out), jobs)
    for label, why in destination.plan.skipped.items():
        log.warning(f"skipped {label}: {why}")
    return destination


def resumable_matches(destination: Destination, first: int = 0) -> list[ResumableMatch]:
    matches, stores = destination.plan.matches, chunk_stores(destination.folder, destination.manifest, first)
    columns = RowColumns.of([match.fixture.rules for match in matches.values()])
    return [
        ResumableMatch(key, matches[key], store, columns)
        for key, store in zip(list(matches)[first:], stores, strict=True)
    ]


def _announce(destination: Destination, matches: Sequence[ResumableMatch]) -> None:
    seed, drawn = destination.plan.seed, destination.manifest.seed_drawn
    if destination.resumed:
        saved = sum(each.saved_games for each in matches)
        drew = f" and the seed {seed} that it drew" if drawn else ""
        log.info(f"Resuming {destination.folder}, with {saved:,} saved games{drew}.")
        if older := _older_built_ins(destination.plan):
            log.info(f"It keeps the versions that it began with: {', '.join(older)}.")
    elif drawn:
        log.info(f"Drew the seed {seed}.")
    _discard_damaged(matches)


def _discard_damaged(matches: Sequence[ResumableMatch]) -> None:
    if damaged := [path for each in matches for path in each.discard_damaged()]:
        more = f", as are those of {len(damaged) - 1:,} more" if len(damaged) > 1 else ""
        log.warning(f"the chunk {damaged[0]} is damaged; its games are played again{more}")


def _older_built_ins(plan: Plan) -> list[str]:
    """Those that play, and whose bare names mean a newer version outside this run."""
    entries = (entry for match in plan.matches.values() for entry in match.fixture.lineup.entries)
    playing = {agent.name for _, agent in entries if isinstance(agent, BuiltIn)}
    return [
        f"{name}@{plan.agent_versions[name]}"
        for name, newest in newest_versions().items()
        if name in playing and plan.agent_versions[name] < newest
    ]


def _finish(destination: Destination, matches: Sequence[ResumableMatch], jobs: int | None) -> Run:
    from ludosim.runs.report_page import write_report

    results = {each.key: each.result() for each in matches}
    tables = KINDS[destination.manifest.kind].tables(results, destination.plan.config, jobs)
    for each, described in zip(matches, destination.manifest.matches, strict=True):
        described.games = each.games
    mark_changed_files(destination.manifest.files)
    with written_together(result_files(destination.folder, destination.manifest, tables)):
        for each in matches:
            each.select_rows()
    for each in matches:
        each.remove_extended_chunks()
    run = load(destination.folder)
    write_report(run)
    return run
