"""An entry's text, such as `mine=bot.py:Bot,depth=2`, in parsed form: one parser, and one way back."""

import os
import re
import shlex
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from ludosim.plumbing.errors import InputError
from ludosim.plumbing.inputs import folded, read_settings

COMMAND = "cmd"

_MEMBER_FIRST = re.compile(r"(?:[:\s]*(\w+)\s*(?:[:,]|$))?(.*)", re.DOTALL)
_OPTION = re.compile(r'(?:^|(?<=,))(?:[^,=]*="[^"]*"(?=,|$)|[^,]*)')  # a value in quotes may hold commas
_OPTION_NAME = re.compile(r"^[\w-]+=")  # in a command, where a path may hold an equals sign too


class AgentSpec(NamedTuple):
    """An entry without its label: `NAME@VERSION:OPTIONS`, `FILE:OPTIONS` or `cmd:LINE`."""

    name: str | Path  # a Path for a file
    options: str = ""  # as typed, since labels and stored identities hold them so
    version: str | None = None  # only a built-in agent has one

    @classmethod
    def parse(
        cls,
        text: str,
        folder: Path = Path(),
        built_ins: Collection[str] = (),
        is_file: Callable[[Path], bool] = os.path.isfile,
    ) -> Self:
        """Try the text as a built-in's name, then as a command, then as a file, and last as any name."""
        name, colon, options = (part.strip() for part in text.partition(":"))
        bare_name, at, version = name.partition("@")
        if folded(bare_name) in built_ins:
            return cls(folded(bare_name), options, version if at else None)
        if colon and folded(name) == COMMAND:
            return cls(COMMAND, options)
        return cls.of_file(text, folder, is_file) or cls(name, options)

    @classmethod
    def of_file(
        cls, text: str, folder: Path, is_file: Callable[[Path], bool] = os.path.isfile
    ) -> Self | None:
        """Split off a file's path. Each colon is tried, since a path may hold one after a drive letter."""
        for colon in re.finditer(":|$", text):
            if is_file(path := folder / os.path.expanduser(text[: colon.start()].strip())):
                return cls(path, text[colon.end() :].strip())
        return None

    def __str__(self) -> str:
        name = str(self.name) if self.version is None else f"{self.name}@{self.version}"
        return f"{name}:{self.options}" if self.options else name

    def text_as(self, name: str) -> str:
        """Return the entry's text with a shorter name in place of a file's path."""
        return str(self._replace(name=name))

    @property
    def is_command(self) -> bool:
        return self.name == COMMAND

    @property
    def arguments(self) -> list[str]:
        """A command's words, or else the options one by one."""
        return shlex.split(self.options) if self.is_command else _OPTION.findall(self.options)

    def with_arguments(self, arguments: Iterable[str]) -> Self:
        return self._replace(options=shlex.join(arguments) if self.is_command else ",".join(arguments))

    def settings(self) -> dict[str, str]:
        return read_settings([each for each in self.arguments if each.strip()])

    def split_member(self) -> tuple[str, Self]:
        """Split off the class or function that a Python file's options begin by naming, if any."""
        member, options = _MEMBER_FIRST.findall(self.options)[0]
        return member, self._replace(options=options)

    def with_option(self, name: str, value: object) -> Self:
        """Add an option at the end, in place of any option of the same name."""
        others = filter(None, self.without_option(name).arguments)
        return self.with_arguments([*others, f"{name}={as_value(str(value))}"])

    def without_option(self, name: str) -> Self:
        kept = []
        for argument in self.arguments:
            member, _, key = argument.partition("=")[0].rpartition(":")  # as in `Bot:depth=2`
            kept.append(member if folded(key) == folded(name) else argument)
        return self.with_arguments(filter(None, kept))

    def values(self) -> list[str]:
        """Return each option's value, or a command's words."""
        return list(map(self._value_of, self.arguments))

    def paths(self) -> list[Path]:
        """Return the name and the values as paths, since any of them might be a file."""
        return [Path(self.name), *map(Path, self.values())]

    def with_paths(self, moved: Mapping[Path, Path]) -> Self:
        arguments = []
        for argument in self.arguments:
            value = self._value_of(argument)
            if path := moved.get(Path(value)):
                before = argument.rpartition(value)[0]
                argument = (
                    before + str(path) if self.is_command else before.rstrip("\"'") + as_value(str(path))
                )
            arguments.append(argument)
        return self._replace(name=moved.get(Path(self.name), self.name)).with_arguments(arguments)

    def _value_of(self, argument: str) -> str:
        if self.is_command:
            return _OPTION_NAME.sub("", argument)
        return argument.split("=", 1)[-1].strip().strip("\"'")


def as_value(text: str) -> str:
    """Quote an option's value if it holds a comma."""
    if "," in text and '"' in text:
        raise InputError(f"an option's value cannot hold both a comma and a double quote, as {text} does")
    return f'"{text}"' if "," in text else text


def split_label(text: str, folder: Path) -> tuple[str, str]:
    """Split `LABEL=ENTRY`, with "" for no label. A file's own name may hold an equals sign."""
    if "=" not in text.partition(":")[0] or AgentSpec.of_file(text, folder):
        return "", text
    label, _, entry = text.partition("=")
    return label.strip(), entry
