"""Writing guide.md, its figures, and from them guide.html. Equal runs give equal bytes."""

import re
from base64 import b64encode
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure

from ludosim.report.templating import template
from ludosim.report.wording import counted, listed
from ludosim.rules.board import BOARDS, START
from ludosim.rules.geometry import Geometry
from ludosim.rules.rules import Rules, nearest_preset, spelled
from ludosim.rules.sides import Sides
from ludosim.rules.yard import is_yard_unused
from ludosim.storage import write_whole
from ludosim.studies.guide import plots, text
from ludosim.studies.guide.advice import findings as advice
from ludosim.studies.plan import Tables

_DOTS_PER_INCH = 170
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~$]")


def write_guide(folder: Path, manifest: Mapping[str, Any], tables: Tables, warnings: list[str]) -> None:
    pictures: dict[str, bytes] = {}

    def picture(name: str, figure: Figure) -> Markup:
        image = BytesIO()
        figure.savefig(image, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})
        pictures[f"figures/{name}.png"] = image.getvalue()
        return Markup(f"figures/{name}.png")

    rules = Rules(**manifest["matches"][0]["rules"])
    with style.context("default"):
        source = template("ludosim.studies.guide", "guide.md", finalize=_as_plain_text).render(
            **vars(text) | _facts(rules, manifest, tables),
            warnings=warnings,
            picture=picture,
            plots=plots,
            advice=advice,
        )
    source = re.sub(r"\n{3,}", "\n\n", source).strip() + "\n"
    body = MarkdownIt("js-default").render(source)  # it has tables, and passes no HTML through
    body = re.sub(r"(?<=\d) to (?=\S+\d\))", "&nbsp;to&nbsp;", body)  # an interval stays on one line
    for path, content in pictures.items():
        write_whole(folder / path, content)
        body = body.replace(f'src="{path}"', f'src="data:image/png;base64,{b64encode(content).decode()}"')
    page = template("ludosim.studies.guide", "guide.html").render(rules=rules, body=Markup(body))
    write_whole(folder / "guide.md", source.encode())
    write_whole(folder / "guide.html", page.encode())


def _facts(rules: Rules, manifest: Mapping[str, Any], tables: Tables) -> dict[str, Any]:
    preset, changes = nearest_preset(rules)
    settings = [f"--set {field}={spelled(value)}" for field, value in changes.items()]
    return {
        "rules": rules,
        "board": BOARDS[rules.board],
        "has_safe_squares": Geometry.of(rules).is_safe[START + 1 :].any(),
        "uses_yard": not is_yard_unused(rules),
        "even": Sides.of(rules).even_rate,
        "tables": tables,
        "manifest": manifest,
        "counted": counted,
        "listed": listed,
        "rule_options": Markup(" ".join([f"--rules {preset}", *settings])),
    }


def _as_plain_text(value: object) -> str:
    """Claims are users' text. What macros give is already Markdown."""
    if isinstance(value, Markup):
        return value
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s", " ", str(value)))
