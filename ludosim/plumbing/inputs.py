"""Reading values and files as people type and save them, with errors that name the mend."""

import difflib
import itertools
import numbers
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli

from ludosim.plumbing.errors import InputError, located

MAX_FILE_BYTES = 1_000_000
MAX_DIGITS = 1000  # Python refuses to print a much longer integer
_TOO_LONG = 10**MAX_DIGITS
_MOST_SHOWN = 100  # characters of a value, in a message
_YES = {"true", "yes", "on", "1"}
_NO = {"false", "no", "off", "0"}


def folded(name: object) -> str:
    """Return one spelling for a name, whatever its letter case, accents and word separators."""
    return _folded_text(str(name))


@lru_cache(maxsize=1024)  # making one Rules compares hundreds of names
def _folded_text(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold()
    words = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "_".join(words.replace("-", " ").split())


def unknown(kind: str, name: object, known: Collection[str]) -> InputError:
    close = difflib.get_close_matches(folded(name), known, n=1)
    if close:
        return InputError(f"unknown {kind} {name!r}; did you mean {close[0]!r}?")
    mend = f"choose from {', '.join(known)}" if known else "there are none"
    return InputError(f"unknown {kind} {_shown(name)}; {mend}")


def one_of(kind: str, name: object, known: Collection[str]) -> str:
    """Return the known name that `name` spells, or raise an error that suggests one."""
    wanted = folded(name)
    for candidate in known:
        if _folded_text(candidate) == wanted:
            return candidate
    raise unknown(kind, name, known)


def with_known_keys(kind: str, table: Mapping[Any, Any], known: Collection[str]) -> dict[str, Any]:
    spelled: dict[str, Any] = {}
    for key, value in table.items():
        name = key if key in known else one_of(kind, key, known)
        if name in spelled:
            raise InputError(f"{name} is given twice; keep one")
        spelled[name] = value
    return spelled


def unique_label(label: str, taken: Collection[str]) -> str:
    """Return the label, with `#2`, `#3` and so on after it if it is taken."""
    candidates = (label if repeat == 1 else f"{label}#{repeat}" for repeat in itertools.count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def _is_too_long(value: object) -> bool:
    return isinstance(value, int) and abs(value) >= _TOO_LONG


def _shown(value: object) -> str:
    if _is_too_long(value):
        return f"a number of over {MAX_DIGITS:,} digits"
    text = repr(value)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}..."


def _as_decimal(value: object) -> Decimal | None:
    if isinstance(value, bool) or _is_too_long(value) or not isinstance(value, str | numbers.Real):
        return None
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def whole_number(value: object, low: int, high: int) -> int:
    """Read a whole number in a range, written as 1000000, 1e6 or "1_000_000"."""
    if type(value) is int and low <= value <= high:  # the usual case, which needs no Decimal
        return value
    number = _as_decimal(value)
    if number is None or not low <= number <= high or number != number.to_integral_value():
        raise InputError(f"must be a whole number from {low:,} to {high:,}, not {_shown(value)}")
    return int(number)


def real_number(value: object, low: float, high: float) -> float:
    number = _as_decimal(value)
    if number is None or not low <= float(number) <= high:
        raise InputError(f"must be a number from {low:,} to {high:,}, not {_shown(value)}")
    return float(number)


def share(value: object, low: float, high: float) -> float:
    """Read a share in a range, written as 0.02 or "2%"."""
    text = str(value).strip()
    try:
        if text.endswith("%"):
            return real_number(text[:-1], 100 * low, 100 * high) / 100
        return real_number(value, low, high)
    except InputError:
        raise InputError(f"must be from {low:g} to {high:g}, such as 0.02 or 2%, not {value!r}") from None


def is_no(value: object) -> bool:
    return folded(value) in _NO


def yes_or_no(value: object) -> bool:
    if folded(value) not in _YES | _NO:
        raise InputError(f"must be true or false (yes, no, on and off do too), not {_shown(value)}")
    return not is_no(value)


def split_list(text: str) -> list[str]:
    """Return the items of "1,6", "[1, 6]" or "1 6"."""
    return text.strip("[]() ").replace(",", " ").split()


def read_settings(settings: Collection[str]) -> dict[str, str]:
    """Turn settings such as "pairs=walls" into a table."""
    table: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not (name and equals):
            raise InputError(f"{setting!r} is not a setting; write it as NAME=VALUE")
        if name in table:
            raise InputError(f"{name} is given twice; keep one")
        table[name] = value.strip("\"'")
    return table


@contextmanager
def explaining_read_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read the file ({error.strerror or error}); check the path") from None
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text; save it again with the encoding UTF-8") from None


def read_file(path: Path, limit: int) -> bytes:
    with explaining_read_errors(), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} bytes")
    return content


def read_text(path: Path, limit: int) -> str:
    with explaining_read_errors():
        return read_file(path, limit).decode("utf-8-sig")


def read_toml(path: Path) -> dict[str, Any]:
    with located(path):
        text = read_text(path, MAX_FILE_BYTES)
        try:
            table = tomli.loads(text)  # unlike tomllib, it limits the parts of a key and the depth of lists
            repr(table)  # this fails for a value that no later message could show
        except RecursionError:
            raise InputError("lists, tables or dotted keys are nested deeper than the limit") from None
        except tomli.TOMLDecodeError as error:
            raise InputError(
                f'broken TOML: {error}; text needs straight quotes, as in pairs = "walls", '
                "true and false are lower case, and each key stands once"
            ) from None
        except ValueError:
            raise InputError(f"a number has more than the limit of {MAX_DIGITS:,} digits") from None
        return table
