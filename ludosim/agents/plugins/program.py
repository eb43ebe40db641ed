"""A program in any language, over JSON lines on its standard streams (docs/formats/protocol.md)."""

import json
import math
import os
import shutil
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from ludosim.agents.contract import Agent, Decider, Fault, Workers
from ludosim.agents.option_files import OptionFiles
from ludosim.agents.plugins.child_process import SECONDS_TO_EXIT, ChildProcess
from ludosim.agents.plugins.clock import Overdue
from ludosim.agents.plugins.protocol import MAX_LINE_BYTES, PROTOCOL, move_fields, state_fields, without_nulls
from ludosim.agents.plugins.python_bot import BotDecider
from ludosim.agents.plugins.source import MAX_SOURCE_BYTES, Source
from ludosim.agents.plugins.user_code import hang_seconds
from ludosim.agents.spec import COMMAND, AgentSpec
from ludosim.game.move import Move, Step
from ludosim.game.state import State
from ludosim.plumbing.errors import InputError
from ludosim.rules.rules import Rules

_INTERPRETER_FOLDERS = ("bin", ".bin", "Scripts")


class Program(Agent):
    is_plug_in = True
    workers = Workers.PROCESSES
    remembers = True

    def __init__(self, words: list[str], folder: Path, base: Path, is_command: bool = False) -> None:
        """The words name files in `folder`, and the values of options name files in `base`."""
        self._given, self._is_command = words, is_command
        self.hang_seconds = hang_seconds()  # read here, because a cluster's environment may be another
        # A word that names a file stands for that file, wherever and whenever the program is run.
        files = {index: folder / word for index, word in enumerate(words) if os.path.isfile(folder / word)}
        self._words = [str(files[at].absolute()) if at in files else word for at, word in enumerate(words)]
        # The program's own file is the first one named, but for an interpreter given by its path.
        is_installed = os.path.isabs(words[0]) or Path(words[0]).parent.name in _INTERPRETER_FOLDERS
        if is_command and len(files) > 1 and is_installed:
            files.pop(0, None)
        self._own = next(iter(files), 0)
        is_small = files and files[self._own].stat().st_size <= MAX_SOURCE_BYTES
        self._source = Source.read(files[self._own]) if is_small else None
        if not shutil.which(self._words[0]):
            raise InputError(f"there is no program {words[0]!r} that can be run; check its name and its mode")
        head, rest = self._words[: self._own + 1], self._words[self._own + 1 :]
        self._option_files = OptionFiles.of(AgentSpec(COMMAND).with_arguments(rest), base)
        self._words = head + self._option_files.given.arguments
        self._stored = head + self._option_files.stored.arguments

    @classmethod
    def of_file(cls, spec: AgentSpec, base: Path) -> Self:
        """Each option becomes one argument."""
        path = Path(spec.name)
        return cls([path.name, *filter(None, spec.arguments)], path.parent, base)

    @classmethod
    def of_command(cls, spec: AgentSpec, folder: Path) -> Self:
        if os.name == "nt":  # where a backslash is part of a path, and no escape
            spec = spec._replace(options=spec.options.replace("\\", "\\\\"))
        try:
            words = spec.arguments
        except ValueError as error:
            raise InputError(f"the command is broken ({error}); check its quotes") from None
        if not words:
            raise InputError("the command is empty; write it as 'cmd:node bot.js'")
        return cls(words, folder, folder, is_command=True)

    @property
    def name(self) -> str:
        return Path(self._words[self._own]).stem

    def identity(self, rules: Rules) -> str:
        return str(self._spec_of(self._given))

    def spec(self) -> AgentSpec:
        return self._spec_of(self._words)

    def spelling(self) -> str:
        has_comma = any("," in word for word in self._stored[1:])  # which would end an argument
        return str(
            AgentSpec(COMMAND).with_arguments(self._stored) if has_comma else self._spec_of(self._stored)
        )

    def option_files(self) -> dict[Path, str]:
        return self._option_files.hashes

    def _spec_of(self, words: list[str]) -> AgentSpec:
        if self._is_command:
            return AgentSpec(COMMAND).with_arguments(words)
        return AgentSpec(Path(words[0])).with_arguments(words[1:])

    def decider(self, rules: Rules, seed: int) -> Decider:
        return _ProgramDecider(self, rules, seed)

    def file_hashes(self, rules: Rules) -> dict[str, str]:
        return {self._source.path.name: self._source.digest} if self._source else {}

    def warm_up(self, rules: Rules) -> None:
        _ = State.start(rules).moves

    def chunk_games(self, rules: Rules) -> int:
        return 256  # the program is started for each chunk

    def command(self, cleanup: ExitStack) -> list[str]:
        """A file that is not here as it was read, as on a cluster, is run from a temporary copy."""
        words, source = list(self._words), self._source
        if source and not (source.path.is_file() and source.path.read_bytes() == source.content):
            copy = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), source.path.name)
            copy.write_bytes(source.content)
            copy.chmod(0o700)
            words[self._own] = str(copy)
        return words


class _Child:
    """A running program. It is killed if an answer is late."""

    def __init__(self, words: list[str]) -> None:
        self._deadline = math.inf
        try:
            self._process = ChildProcess(words, self._keep_the_clock)
        except OSError as error:
            raise Fault(f"could not be started ({error.strerror}); check its #! line") from None
        self.is_idle = False

    def _keep_the_clock(self, process: ChildProcess) -> None:
        if time.monotonic() > self._deadline:
            process.kill()

    def tell(self, **message: Any) -> None:
        with suppress(OSError):  # the next answer will be missing, and that is reported
            self._process.input.write(json.dumps(message).encode() + b"\n")
            self._process.input.flush()

    def ask(self, seconds: float, **message: Any) -> dict[str, Any]:
        self.is_idle, self._deadline = False, time.monotonic() + seconds
        self.tell(**message)
        line = self._process.output.readline(MAX_LINE_BYTES)
        deadline, self._deadline = self._deadline, math.inf
        if time.monotonic() > deadline:
            raise Overdue
        if not line:
            status = self._process.exit_status()
            raise Fault(
                "closed its standard output" if status is None else f"died with the exit status {status}"
            )
        with suppress(ValueError, RecursionError):
            if line.endswith(b"\n") and isinstance(answer := json.loads(line), dict):
                self.is_idle = True
                return answer
        raise Fault(
            f"wrote {line.decode(errors='replace').strip()!r:.200}, which is not a JSON object on one line "
            f"of at most {MAX_LINE_BYTES:,} bytes; write all but answers to standard error"
        )

    def end(self) -> None:
        if self.is_idle:
            self._process.send_last_words(b'{"type": "end"}\n')
        self._process.end(SECONDS_TO_EXIT if self.is_idle else 0)


class _ProgramDecider(BotDecider):
    """The decider is its own bot, whose `choose` passes the question on to the program."""

    is_outside = True

    def __init__(self, program: Program, rules: Rules, seed: int) -> None:
        super().__init__(self, rules, seed)
        self._program, self._cleanup = program, ExitStack()
        self._child: _Child | None = None
        self._patience = program.hang_seconds + (self._seconds or 0)

    def begin(self, game: int) -> None:
        self._asked = 0
        self._observed: list[dict[str, Any]] = []  # this game's messages, for a program that starts afresh
        super().begin(game)

    def reset(self) -> None:
        if not self._child:
            self._child = _Child(self._program.command(self._cleanup))
            self._cleanup.callback(self._child.end)
            rules = self._rules.model_dump()
            answer = self._child.ask(self._patience, type="hello", protocol=PROTOCOL, rules=rules)
            if answer.get("protocol") != PROTOCOL:
                raise Fault(f'answered hello with {json.dumps(answer):.200}, not {{"protocol": {PROTOCOL}}}')
            if answer.get("observe") is True:
                self.observe, self.game_over = self._send_step, self._send_game_over
        self._child.tell(type="new_game")

    def _send_step(self, state: State, step: Step) -> None:
        what = {"move": move_fields(step)} if isinstance(step, Move) else {"throw": step}
        self._observed.append({"type": "observe", "state": state_fields(state), **what})
        self._send(self._observed[-1])

    def _send_game_over(self, state: State) -> None:
        self._send({"type": "game_over", "state": state_fields(state), "places": state.places})

    def _send(self, message: dict[str, Any]) -> None:
        """Waiting for an answer puts a fault at its step, and keeps this work off a decision's clock."""
        assert self._child
        if answer := without_nulls(self._child.ask(self._patience, **message)):
            raise Fault(f"answered {message['type']} with {json.dumps(answer):.200}, not {{}}")

    def choose(self, state: State, rng: np.random.Generator) -> Move:
        assert self._child
        self._asked += 1
        asked, moves = self._asked, state.moves
        answer = self._child.ask(
            self._seconds or self._patience,
            type="decide",
            id=asked,
            seed=int(rng.random() * 2**32),
            state=state_fields(state),
            moves=list(map(move_fields, moves)),
        )
        index = answer.get("move")
        if answer.get("id") != asked or type(index) is not int or not 0 <= index < len(moves):
            raise Fault(
                f"answered {json.dumps(answer):.200}, an illegal move; "
                f'answer {{"id": {asked}, "move": N}} with N from 0 to {len(moves) - 1}'
            )
        return moves[index]

    def _after_time_out(self) -> None:
        """A program that is still thinking would be late for the next decision too, so it starts afresh."""
        self.close()
        self.reset()
        for message in self._observed:
            self._send(message)

    def close(self) -> None:
        self._child = None
        self._cleanup.close()
