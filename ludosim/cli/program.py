"""The list of commands, and the click program that is made from it."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import click

import ludosim
from ludosim.cli.commands import (
    agents,
    analyse,
    bot,
    check,
    compare,
    init,
    match,
    play,
    replay,
    report,
    review,
    rules,
    tournament,
    verify,
)
from ludosim.cli.flags import flags_of, keywords_given, spellings_in
from ludosim.cli.output import first_paragraph_of, print_result
from ludosim.cli.process import exiting_when_stopped
from ludosim.embedding.options import EmbedOptions
from ludosim.learn.options import ExportOptions, LadderOptions, SolveOptions, TrainOptions, TuneOptions
from ludosim.logs.options import DiceOptions, ImitateOptions
from ludosim.plumbing.options import Options, Purpose, spelling_options
from ludosim.plumbing.version import VERSION
from ludosim.runs.kinds import kind_names, options_of
from ludosim.runs.options import ReproduceOptions, RunOptions


class Command(NamedTuple):
    options: type[Options]
    # The name of the public function whose result it prints, or a function of its own that takes the options.
    action: str | Callable[[Any], None]


_COMMANDS = {
    "match": Command(match.MatchFlags, match.match),
    "compare": Command(compare.CompareFlags, compare.compare),
    "tournament": Command(tournament.TournamentFlags, tournament.tournament),
    "check": Command(check.CheckFlags, check.check),
    "agents": Command(agents.AgentsFlags, agents.agents),
    "rules": Command(rules.RulesFlags, rules.rules),
    "solve": Command(SolveOptions, "solve"),
    "tune": Command(TuneOptions, "tune"),
    "ladder": Command(LadderOptions, "ladder"),
    "train": Command(TrainOptions, "train"),
    "imitate": Command(ImitateOptions, "imitate"),
    "export": Command(ExportOptions, "export"),
    "embed": Command(EmbedOptions, "embed"),
    "bot": Command(bot.BotFlags, bot.bot),
    "play": Command(play.PlayFlags, play.play),
    "analyse": Command(analyse.AnalyseFlags, analyse.analyse),
    "review": Command(review.ReviewFlags, review.review),
    "replay": Command(replay.ReplayFlags, replay.replay),
    "dice": Command(DiceOptions, "audit_dice"),
    "verify": Command(verify.VerifyFlags, verify.verify),
    "init": Command(init.InitFlags, init.init),
    "run": Command(RunOptions, "run"),
    "report": Command(report.ReportFlags, report.report),
    "reproduce": Command(ReproduceOptions, "reproduce"),
}


def all_commands() -> dict[str, Command]:
    """Those above, and one for each other kind of study whose function is public."""
    kinds = (name for name in kind_names() if name in dir(ludosim) and name not in _COMMANDS)
    return _COMMANDS | {name: Command(options_of(name), name) for name in kinds}


class _ClickCommand(click.Command):
    def __init__(self, name: str, command: Command) -> None:
        self.command, self.flags = command, flags_of(command.options, isinstance(command.action, str))
        self.spellings = spellings_in([], self.flags)
        parameters = [flag.parameter(self.spellings) for flag in self.flags]
        super().__init__(name, params=parameters, help=inspect.getdoc(command.options))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.spellings = spellings_in(args, self.flags)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if arguments := [flag for flag in self.flags if flag.declared.option.is_argument]:
            with formatter.section("Arguments"):
                formatter.write_dl([(flag.spellings[0], flag.help(self.spellings)) for flag in arguments])
        super().format_options(ctx, formatter)

    def invoke(self, ctx: click.Context) -> None:
        options, action = self.command
        with exiting_when_stopped(), spelling_options(self.spellings):
            given = keywords_given(options, ctx)
            if isinstance(action, str):
                as_json = given.pop("json", False)
                print_result(getattr(ludosim, action)(**given), as_json)
            else:
                action(options(**given))


class _Program(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = all_commands()
        for purpose in Purpose:
            own = {name: each.options for name, each in commands.items() if each.options.purpose is purpose}
            with formatter.section(purpose):
                formatter.write_dl(
                    [(f"{name:10}", first_paragraph_of(options)) for name, options in own.items()]
                )


def program() -> click.Group:
    group = _Program(
        "ludosim",
        [_ClickCommand(name, command) for name, command in all_commands().items()],
        help="Ludo strategy research: compare agents across rule variants.",
        context_settings={
            "help_option_names": ["-h", "--help"],
            "token_normalize_func": str.lower,
            "max_content_width": 110,
        },
    )
    return click.version_option(VERSION, message="ludosim %(version)s")(group)
