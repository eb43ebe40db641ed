"""Tables of user input as pydantic models, with the checks and the errors of inputs.py."""

from collections.abc import Mapping
from typing import Any, Self

import pydantic
from pydantic import BeforeValidator

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import one_of, real_number, whole_number, with_known_keys, yes_or_no


def between(low: int, high: int) -> BeforeValidator:
    return BeforeValidator(lambda value: whole_number(value, low, high))


def real_between(low: float, high: float) -> BeforeValidator:
    return BeforeValidator(lambda value: real_number(value, low, high))


def choice(*known: str) -> BeforeValidator:
    return BeforeValidator(lambda value: one_of("value", value, known))


def format_version(newest: int) -> BeforeValidator:
    def checked(value: object) -> int:
        version = whole_number(value, 1, 1000)
        if version > newest:
            raise InputError(
                f"version {version} is newer than this ludosim reads ({newest}); upgrade ludosim"
            )
        return version

    return BeforeValidator(checked)


YES_OR_NO = BeforeValidator(yes_or_no)


class Model(pydantic.BaseModel):
    """A frozen table of user input. Its keys take any spelling, and its faults are InputErrors."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**with_known_keys("field", fields, type(self).model_fields))
        except pydantic.ValidationError as error:
            raise InputError(_first_fault(error)) from None

    def replace(self, /, **changes: Any) -> Self:
        """A copy with some fields changed, checked like a new one."""
        return type(self)(**dict(self) | with_known_keys("field", changes, type(self).model_fields))

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Unlike pydantic's own method, this one checks the changes."""
        return self.replace(**update) if update else super().model_copy(deep=deep)


def _first_fault(error: pydantic.ValidationError) -> str:
    fault = error.errors()[0]
    place = [f"item {part + 1}" if isinstance(part, int) else part for part in fault["loc"]]
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        cause = "is missing; add it"
    else:
        wanted = {"list_type": "a list in [brackets]", "dict_type": "a table", "model_type": "a table"}
        cause = f"must be {wanted[fault['type']]}" if fault["type"] in wanted else fault["msg"].lower()
        cause += f", not {fault['input']!r}"
    return ": ".join([*place, cause])
