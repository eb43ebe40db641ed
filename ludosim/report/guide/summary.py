"""What the terminal and report.html say of a guide."""

from ludosim.report.evidence import Tables
from ludosim.report.findings import Findings
from ludosim.report.guide.text import rate, rows


def guide_findings(tables: Tables) -> list[Findings]:
    steps = [f"{each['order']}. {each['rule']}" for each in rows(tables["rules_of_thumb"])]
    edges = [
        f"Against {each['opponent']} they win {rate(each, 'thumb_rate')}; "
        f"of the strong player's edge they keep {rate(each, 'kept')}."
        for each in rows(tables["edge_kept"])
    ]
    verdicts = tables["advice"].query("player == 'fallible' and against == 'never'").groupby("verdict")
    advice = [f"{str(verdict).capitalize()}: {'; '.join(own['advice'])}." for verdict, own in verdicts]
    return [
        Findings("Rules of thumb, in order", steps + edges),
        Findings("Common advice, for a fallible player: always following it, against never", advice),
    ]


def print_guide(tables: Tables) -> None:
    for heading, sentences in guide_findings(tables):
        print(heading, *sentences, sep="\n  ", end="\n\n")
    print("The whole guide is in guide.html and guide.md, in the folder below.")
