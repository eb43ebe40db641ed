"""The templates of the pages and of the guide."""

from functools import cache
from typing import Any

import jinja2


@cache
def template(package: str, name: str, **options: Any) -> jinja2.Template:
    """Templates come from the package's templates/, or else report's. In HTML every value is escaped."""
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("ludosim.report")]),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    ).get_template(name)
