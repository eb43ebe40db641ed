"""An experiment's config, from a file, a dict or a manifest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from ludosim.plumbing.errors import InputError, located
from ludosim.plumbing.inputs import folded, one_of, read_toml, with_known_keys
from ludosim.plumbing.models import Model, format_version
from ludosim.plumbing.options import declared, spelling_options
from ludosim.report.wording import listed
from ludosim.runs.config.keys import Config
from ludosim.runs.config.tables import as_table, from_table, names_by_key, plain
from ludosim.runs.kinds import all_keys, kind_names, options_of

CONFIG_FORMAT = 1
_PACKAGE = Path(__file__).parents[2]


class _Header(Model):
    format: Annotated[int, format_version(CONFIG_FORMAT)] = CONFIG_FORMAT
    kind: str = "match"


def read_config(path: Path) -> Config:
    table = read_toml(path)
    with located(path):
        return config_from(plain(table))


def config_from(given: Mapping[str, Any]) -> Config:
    """None stands for a key that is left out."""
    table = {str(key): value for key, value in given.items() if value is not None}
    known = with_known_keys("field", table, all_keys())
    header = _Header(**{key: known.pop(key) for key in _Header.model_fields if key in known})
    with located("kind"):
        options = options_of(one_of("value", header.kind, kind_names()))
    own = names_by_key(options)
    for key, value in known.items():
        if key not in own:
            _check_is_unused(key, value, options.kind)
    return from_table(options, {key: value for key, value in table.items() if folded(key) in own})


def _check_is_unused(key: str, value: object, kind: str) -> None:
    """Another kind's key may stand at its default, since stored configs hold the keys of every kind."""
    owners = [each for each in map(options_of, kind_names()) if key in names_by_key(each)]
    defaults = [declared(each)[names_by_key(each)[key]].default for each in owners]
    if value not in ([], {}, *defaults):
        kinds = listed(each.kind for each in owners)
        raise InputError(f"{key} is not for the kind {kind!r}, but only for {kinds}; take it out")


def config_table(config: Config) -> dict[str, Any]:
    """The table from which `config_from` makes the same study."""
    return {"format": CONFIG_FORMAT, "kind": config.kind, **as_table(config)}


@contextmanager
def naming_keys(config: Config, source: Path) -> Iterator[None]:
    """Make an InputError name the config's file, and each option by its key there."""
    keys = {name: key for key, name in names_by_key(type(config)).items()}
    with located(source), spelling_options(keys):
        yield


def ready_experiments() -> dict[str, Path]:
    """They are inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / "experiments"
    folder = inside if inside.is_dir() else _PACKAGE.with_name("experiments")
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def find_config(given: Path) -> Path:
    """A file, or else the ready experiment of that name."""
    for path in (given, Path(f"{given}.toml")):
        if path.is_file():
            return path
    if len(given.parts) != 1 or (given.exists() and folded(given) not in map(folded, ready_experiments())):
        return given
    ready = ready_experiments()
    with located(f"there is no file {given}"):
        return ready[one_of("ready experiment", given.name.removesuffix(".toml"), ready)]
