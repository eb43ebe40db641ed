"""Throws written down in many awkward but natural ways. Each layout gives its text and what it holds."""

import csv
import io
import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

NAMES = [
    ["Ana", "Ben", "Cem", "Dee"],
    ["Player 1", "Player 2", "Player 3", "Player 4"],
    ["P1", "P2", "P3", "P4"],
    ["1", "2", "3", "4"],
    ["0", "1", "2", "3"],
    ["#1 fan", "Mary Jo", "O'Neil", "Zoë"],
    ["u42", "u17", "u5", "u361"],
    ["1042", "2361", "5", "77"],
    ["Red", "Green", "Yellow", "Blue"],
]
TITLES = [
    "",
    "",
    "",
    "Rolls",
    "My throws",
    "Sunday, at home",
    "Evening of 24 December",
    "Game 3",
    "# 2 games",
]
PLAYER_HEADINGS = ["Player", "name", "user_id", "playerId", "Who", "Spieler", "Account", "Colour"]
DICE_HEADINGS = ["Roll", "dice", "dice_value", "Die Roll", "Result", "Face", "Number", "Wurf", "Dado"]


class Written(NamedTuple):
    text: str
    throws: list[tuple[str, int]]  # player and face; no name where the layout has none
    columns: dict | None = None  # the choice with which it must be read


def game(rng, rounds):
    """Turns, each a seat, a name and its faces. A 6 earns another throw."""
    names, turns = rng.choice(NAMES)[: rng.randint(2, 4)], []
    for _ in range(rounds):
        for seat, name in enumerate(names, 1):
            faces = [rng.randint(1, 6)]
            while faces[-1] == 6:
                faces.append(rng.randint(1, 6))
            turns.append((seat, name, faces))
    return turns


def throws_of(turns, named=True):
    return [(name if named else "", face) for _, name, faces in turns for face in faces]


def by_player(turns):
    own = {}
    for name, face in throws_of(turns):
        own.setdefault(name, []).append(face)
    return own


def as_table(rng, rows):
    text = io.StringIO()
    if rng.random() < 0.3:  # a spreadsheet fills its rows up
        rows = [[*row, *[""] * (max(map(len, rows)) - len(row))] for row in rows]
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting).writerows(rows)
    return text.getvalue()


def joined(rng):
    between = rng.choice([" ", ",", ", ", ";", "\t", ""])
    return lambda faces: between.join(map(str, faces))


def bare_list(rng, turns):
    throws, width, join = throws_of(turns, named=False), rng.choice([1, 2, 3, 5, 10, 30, 999]), joined(rng)
    lines = [join(face for _, face in throws[at : at + width]) for at in range(0, len(throws), width)]
    label = rng.choice(["", "", "", "{} ", "{}. ", "{}) ", "{},"]) if len(lines) > 1 else ""
    return Written("\n".join(label.format(at) + line for at, line in enumerate(lines, 1)), throws)


def line_for_each_player(rng, turns):
    form, join = (
        rng.choice(["{}: {}", "{} {}", "{},{}", "{}:\n{}", "{}\n{}", "{}: [{}]", "{} = {}"]),
        joined(rng),
    )
    lines = [form.format(name, join(faces)) for name, faces in by_player(turns).items()]
    return Written("\n".join(lines), throws_of(turns))


def line_for_each_turn(rng, turns):
    form = rng.choice(
        ["{1}: {2}", "{1} {2}", "{1},{2}", "{1} rolls {2}", "{0}. {1}: {2}", "Turn {0}, {1}: {2}"]
    )
    between, label = rng.choice([" ", ",", ", "]), rng.choice(["", "", "Round {}", "Game: {}", "Spiel {}"])
    lines = []
    for at, (_, name, faces) in enumerate(turns):
        if label and at % 40 == 0:
            lines.append(label.format(at // 40 + 1))
        lines.append(form.format(at + 1, name, between.join(map(str, faces))))
    return Written("\n".join(lines), throws_of(turns))


def row_for_each_throw(rng, turns):
    player, dice = rng.choice(PLAYER_HEADINGS), rng.choice(DICE_HEADINGS)
    thrown = [(seat, name, face) for seat, name, faces in turns for face in faces]
    others = {
        rng.choice(["Turn", "#", "Zug", "Roll No"]): range(1, len(thrown) + 1),
        rng.choice(["game_id", "Partie"]): [6 * at // len(thrown) + 1 for at in range(len(thrown))],
        rng.choice(["Piece", "Figur"]): [rng.choice([1, 2, 3, 4, ""]) for _ in thrown],
        rng.choice(["seat", "Platz"]): [(seat + at // 30) % 4 + 1 for at, (seat, *_) in enumerate(thrown)],
        rng.choice(["Steps", "Felder"]): [rng.choice([face, face, ""]) for *_, face in thrown],
        "Move": [f"{at % 50}->{at % 50 + face}" for at, (*_, face) in enumerate(thrown)],
        "Note": [rng.choice(["", "", "lucky, again", "3 more"]) for _ in thrown],
    }
    columns = dict(rng.sample(list(others.items()), rng.randint(0, 3)))
    columns[dice] = [face for *_, face in thrown]
    if is_named := rng.random() < 0.8:
        columns[player] = [name for _, name, _ in thrown]
    elif "seat" in columns:
        del columns["seat"]
    headings = rng.sample(list(columns), len(columns))
    rows, throws = list(zip(*map(columns.get, headings), strict=True)), throws_of(turns, is_named)
    if rng.random() < 0.15 or len(headings) == 1:
        return Written(as_table(rng, rows), throws)
    return Written(
        as_table(rng, [headings, *rows]), throws, {"dice": dice, "player": player if is_named else None}
    )


def row_for_each_turn(rng, turns):
    player, dice = rng.choice(PLAYER_HEADINGS), rng.choice(DICE_HEADINGS)
    width, form = max(len(faces) for *_, faces in turns), rng.choice(["cell", "beyond", "numbered", "bonus"])
    headings = {
        "numbered": [f"{dice} {at + 1}" for at in range(width)],
        "bonus": [dice, *(f"Bonus {at}" for at in range(1, width))],
    }.get(form, [dice])
    rows = [[name, *([" ".join(map(str, faces))] if form == "cell" else faces)] for _, name, faces in turns]
    text = as_table(rng, [[player, *headings], *rows])
    return Written(text, throws_of(turns), {"dice": headings, "player": player})


def row_for_each_player(rng, turns):
    own, player, dice = by_player(turns), rng.choice(PLAYER_HEADINGS), rng.choice(DICE_HEADINGS)
    form = rng.choice([f"{dice} {{}}", f"{dice}{{}}", "{}"])
    headings = [form.format(at + 1) for at in range(max(map(len, own.values())))]
    text = as_table(rng, [[player, *headings], *([name, *faces] for name, faces in own.items())])
    return Written(text, throws_of(turns), None if form == "{}" else {"dice": dice, "player": player})


def column_for_each_player(rng, turns):
    own = by_player(turns)
    rows = [[*own]] + [
        [faces[at] if at < len(faces) else "" for faces in own.values()]
        for at in range(max(map(len, own.values())))
    ]
    if rng.random() < 0.5:
        heading = rng.choice(["Turn", "Runde", ""])
        rows = [[at or heading, *row] for at, row in enumerate(rows)]
    is_headed = not any(map(str.isdigit, own))
    return Written(as_table(rng, rows), throws_of(turns), {"dice": [*own]} if is_headed else None)


def tally(rng, turns):
    own = {name: Counter(faces) for name, faces in by_player(turns).items()}
    total, faces = sum(own.values(), Counter()), range(1, 7)
    face, count = rng.choice(["Face", "Roll", "Augen"]), rng.choice(["Count", "Frequency", "n", "Anzahl"])
    named, nameless, form = (
        throws_of(turns),
        throws_of(turns, named=False),
        rng.choice([": ", " ", ",", "s: "]),
    )
    long = [[name, each, counts[each]] for name, counts in own.items() for each in faces]
    return rng.choice(
        [
            Written("\n".join(f"{each}{form}{total[each]}" for each in faces), nameless),
            Written(" ".join(str(total[each]) for each in faces), nameless),
            Written(as_table(rng, [faces, [total[each] for each in faces]]), nameless),
            Written(
                as_table(rng, [[face, count], *sorted(total.items())]),
                nameless,
                {"dice": face, "count": count},
            ),
            Written(as_table(rng, [["Player", face, count], *long]), named, {"dice": face, "count": count}),
            Written(
                as_table(
                    rng, [[face, *own], *([each, *(own[name][each] for name in own)] for each in faces)]
                ),
                named,
                None if any(map(str.isdigit, own)) else {"dice": face, "count": [*own]},
            ),
            Written(
                as_table(
                    rng, [["Player", *faces], *([name, *(own[name][f] for f in faces)] for name in own)]
                ),
                named,
            ),
        ]
    )


LAYOUTS = [
    bare_list,
    line_for_each_player,
    line_for_each_turn,
    row_for_each_throw,
    row_for_each_turn,
    row_for_each_player,
    column_for_each_player,
    tally,
]


def written(rng, layout):
    found, title = layout(rng, game(rng, rng.choice([20, 40, 90]))), rng.choice(TITLES)
    if "," in title and re.match(r'"?\d"?, ?"?\d"?\r?\n', found.text):  # it would be two headings
        title = ""
    return found._replace(text=f"{title}\n{found.text}" if title else found.text)


def documented(rng):
    """Each layout of the manual, with what may differ without changing its meaning."""
    turns, case = game(rng, 60), rng.choice([str, str.upper, str.lower])
    turns = [(seat, NAMES[0][seat - 1], faces) for seat, _, faces in turns]
    own, named, nameless = by_player(turns), throws_of(turns), throws_of(turns, named=False)
    faces, shown = [face for _, face in named], rng.choice([str, float])
    join, total = joined(rng), sorted(Counter(faces).items())
    tables = [
        ([["Player", "Roll"], *([name, shown(face)] for name, face in named)], named),
        ([["Turn", "Roll", "Player", "Mood"], *([at, f, n, "ok"] for at, (n, f) in enumerate(named))], named),
        ([["Player", "Roll"], *([name, *thrown] for _, name, thrown in turns)], named),
        ([["Face", "Count"], *([shown(face), shown(count)] for face, count in total)], nameless),
    ]
    layouts = [
        Written(join(faces), nameless),
        Written("\n".join(str(shown(face)) for face in faces), nameless),
        Written("\n".join(join(faces[at : at + 10]) for at in range(0, len(faces), 10)), nameless),
        Written("\n".join(f"{name}: {join(thrown)}" for name, thrown in own.items()), named),
        Written("\n".join(f"{name}: {' '.join(map(str, thrown))}" for _, name, thrown in turns), named),
        Written("\n".join(f"{face}: {count}" for face, count in total), nameless),
        Written(as_table(rng, [[*own], *zip_longest(*own.values(), fillvalue="")]), named),
        *(Written(as_table(rng, [[*map(case, rows[0])], *rows[1:]]), throws) for rows, throws in tables),
    ]
    for text, throws, _ in layouts:
        title = rng.choice(
            ["", "Rolls", "Evening of 24 December", "Game 3", "Jan 2, 2027 10:30", "# 2 games"]
        )
        lines = [title, *text.splitlines(), ""]
        yield Written(rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n", "\n\n"]).join(lines), throws)
