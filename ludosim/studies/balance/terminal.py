"""A balance study in the terminal."""

from rich.padding import Padding
from rich.text import Text

from ludosim.report.terminal import console
from ludosim.studies.balance.findings import RuleVerdict, base_line, how_sure, interplay, rule_verdicts
from ludosim.studies.balance.wording import MEASURES, change, shown
from ludosim.studies.match.evidence import Tables

_WIDTH = 100
_MOST_IN_FULL = 2  # variants; of more, only the telling differences are shown


def print_balance(tables: Tables) -> None:
    every, in_full = rule_verdicts(tables), tables["differences"]["variant"].nunique() <= _MOST_IN_FULL
    if in_full:
        for rule_verdict in every:
            _print_ruling(rule_verdict, in_full=True)
    else:
        _print_briefly(every)
    if combinations := interplay(tables):
        _say(
            Text("Rules together: from what their effects alone would give, to what was found\n", "underline")
        )
        _print_briefly(combinations)
    _say(Text(f"{base_line(tables)}\n\n{' '.join(how_sure(tables))}\n"))


def _print_briefly(every: list[RuleVerdict]) -> None:
    """Those with nothing that matters come last, gathered under their verdicts."""
    quiet: dict[str, list[str]] = {}
    for rule_verdict in every:
        if rule_verdict.telling:
            _print_ruling(rule_verdict, in_full=False)
        else:
            quiet.setdefault(rule_verdict.verdict, []).append(rule_verdict.name)
    for verdict, names in quiet.items():
        _say(Text.assemble(("\n".join(names), "bold"), f"\n  {verdict}\n"))


def _print_ruling(rule_verdict: RuleVerdict, in_full: bool) -> None:
    _say(Text(rule_verdict.name, "bold"))
    _say(Padding(Text(rule_verdict.verdict), (0, 0, 0, 2), expand=False))
    topic = None
    for row in rule_verdict.rows if in_full else rule_verdict.telling:
        name, heading, topic = row["measure"], row["topic"] * (row["topic"] != topic), row["topic"]
        figures = f"{shown(name, row['base_value']):>6} to {shown(name, row['value']):<6}{change(row):>15}"
        print(f"  {heading:9}{MEASURES[name].words:24}{figures}" + f" {row['verdict']}" * in_full)
    print()


def _say(text: Text | Padding) -> None:
    out = console()
    out.print(text, width=min(out.width, _WIDTH))
