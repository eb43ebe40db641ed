"""Writing the guide and its appendix, each as Markdown and as a page. Equal runs give equal bytes."""

import math
import re
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure

from ludosim.features.move_arrays import longest_throw
from ludosim.plumbing.storage import write_whole
from ludosim.report.markup import in_markdown
from ludosim.report.templating import template
from ludosim.report.wording import counted, listed
from ludosim.rules.board import START
from ludosim.rules.geometry import Geometry
from ludosim.rules.idle import is_yard_unused
from ludosim.rules.in_words import game_in_words
from ludosim.rules.rules import Rules, board_of, nearest_preset, pieces_needed, spelled
from ludosim.rules.sides import Sides, reported_ranking
from ludosim.runs.store.manifest import Manifest
from ludosim.runs.store.tables import Tables
from ludosim.studies.guide import plots, text
from ludosim.studies.guide.advice import findings as advice
from ludosim.studies.guide.diagrams import Diagram, situation

_DOTS_PER_INCH = 170
# These stay on one sheet of paper: a subsection, and a picture or table with its heading and caption.
_TOGETHER = re.compile(
    r"<h3>.*?(?=<h[23]>|\Z)|(<h2>[^\n]*\n)?(<p><img [^\n]*|<table>.*?</table>)\n(<p><em>[^\n]*\n)?", re.DOTALL
)


def write_guide(folder: Path, manifest: Manifest, tables: Tables, warnings: list[str]) -> None:
    pictures, rules = _Pictures(), Rules(**manifest.matches[0].rules)
    context = vars(text) | _facts(rules, manifest, tables) | {"warnings": warnings}
    context |= {"picture": pictures.plot, "drawing": pictures.drawing}
    for name in ("guide", "appendix"):
        with style.context("default"):
            source = template(__package__, f"{name}.md", finalize=_as_plain_text).render(context)
        source = re.sub(r"\n{3,}", "\n\n", source).strip() + "\n"
        write_whole(folder / f"{name}.md", source.encode())
        write_whole(folder / f"{name}.html", _page(source, pictures).encode())
    for path, content in pictures.items():
        write_whole(folder / path, content)


class _Pictures(dict[str, bytes]):
    """This holds pictures by their paths in the folder. Each method returns the path of the one it adds."""

    def plot(self, name: str, draw: Callable[[], Figure]) -> Markup:
        """A plot that both pages show is drawn only once."""
        if (path := f"figures/{name}.png") not in self:
            image = BytesIO()
            draw().savefig(image, format="png", dpi=_DOTS_PER_INCH, metadata={"Software": None})
            self[path] = image.getvalue()
        return Markup(path)

    def drawing(self, name: str, svg: str) -> Markup:
        self[path := f"figures/{name}.svg"] = svg.encode()
        return Markup(path)


def _page(source: str, pictures: _Pictures) -> str:
    body = MarkdownIt("js-default").render(source)  # This preset has tables, and passes no HTML through.
    body = re.sub(r"(?<=\d) to (?=\S+\d\))", "&nbsp;to&nbsp;", body)  # An interval stays on one line.
    body = re.sub(r'(?<=<a href=")(guide|appendix)\.md', r"\1.html", body)
    body = _TOGETHER.sub(r'<div class="together">\n\g<0></div>\n', body)
    for path, content in pictures.items():
        media = "image/svg+xml" if path.endswith(".svg") else "image/png"
        body = body.replace(f'src="{path}"', f'src="data:{media};base64,{b64encode(content).decode()}"')
    title = source.partition("\n")[0].removeprefix("# ")
    return template(__package__, "page.html").render(title=title, body=Markup(body))


def _facts(rules: Rules, manifest: Manifest, tables: Tables) -> dict[str, Any]:
    preset, changes = nearest_preset(rules)
    settings = [f"--set {field}={spelled(value)}" for field, value in changes.items()]
    return {
        "rules": rules,
        "board": board_of(rules),
        "has_safe_squares": Geometry.of(rules).is_safe[START + 1 :].any(),
        "uses_yard": not is_yard_unused(rules),
        "wins_with_one": pieces_needed(rules) * Sides.of(rules).size == 1,
        "ranking": reported_ranking(rules),
        "even": Sides.of(rules).even_rate,
        "reach": longest_throw(rules),
        "tables": tables,
        "terms": dict(tables["terms"].to_numpy()),
        "manifest": manifest,
        "thumb_entry": next(each.entries["thumb"] for each in manifest.matches if "thumb" in each.entries),
        "game": game_in_words(rules),
        "plots": plots,
        "partial": partial,
        "isnan": math.isnan,
        "advice": advice,
        "Diagram": Diagram,
        "situation": situation,
        "counted": counted,
        "listed": listed,
        "rule_options": Markup(" ".join([f"--rules {preset}", *settings])),
    }


def _as_plain_text(value: object) -> str:
    """Escape every value, since claims are users' text. What a macro gives is already Markdown."""
    return value if isinstance(value, Markup) else in_markdown(str(value))
