"""Reports a plug-in that takes its whole process down, by a crash, os._exit or a kill.

The decision in hand is noted in a shared file. A small idle process reads it once this one is gone.
"""

import mmap
import os
import pickle
import struct
import sys
import tempfile
from functools import cache

import numpy as np

from ludosim.arena.faults.fault_report import FaultReport
from ludosim.engine.packed import POSITION

_NOTE = struct.Struct(f"=?Bqq{POSITION.itemsize}s")  # is deciding, entry, first and last game, position
_FILE_BYTES = 1 << 20
# Its standard input closes when this process ends, and its standard output is the file.
_MONITOR = f"""
import os, sys
os.read(0, 1)
if os.pread(1, 1, 0)[0]:
    note = os.pread(1, {_FILE_BYTES}, 0)
    from ludosim.arena.faults.crash_reporter import crash_report
    print("Error:", crash_report(note), file=sys.stderr)
"""


class CrashReporter:
    """For one watchdog at a time. Raises OSError if the disk has no room for the file."""

    def __init__(self, fault_report: FaultReport) -> None:
        self._page, pickled = _shared_page(os.getpid()), pickle.dumps(fault_report)
        self._page[_NOTE.size : _NOTE.size + len(pickled)] = pickled
        # Its owner may replace the bytes of the noted position, which is far quicker than a new note.
        self.position = memoryview(self._page)[_NOTE.size - POSITION.itemsize : _NOTE.size]

    def note(self, entry: int, first: int, last: int, position: bytes) -> None:
        _NOTE.pack_into(self._page, 0, True, entry, first, last, position)

    def clear(self) -> None:
        self._page[0] = 0


@cache
def _shared_page(process: int) -> mmap.mmap:
    with tempfile.TemporaryFile() as file:
        file.write(bytes(_FILE_BYTES))  # a sparse file on a full disk would crash the first note
        file.flush()
        read_end, _ = os.pipe()  # the other end stays open for life
        streams = [(os.POSIX_SPAWN_DUP2, read_end, 0), (os.POSIX_SPAWN_DUP2, file.fileno(), 1)]
        words = [sys.executable, "-P", "-c", _MONITOR]
        os.posix_spawn(sys.executable, words, os.environ, file_actions=streams, setpgroup=0)
        os.close(read_end)
        return mmap.mmap(file.fileno(), _FILE_BYTES)


def crash_report(note: bytes) -> str:
    _, entry, first, last, position = _NOTE.unpack_from(note)
    fault_report: FaultReport = pickle.loads(note[_NOTE.size :])
    what = "was deciding when its process died: it crashed, called os._exit or was killed"
    return fault_report.report(entry, what, np.frombuffer(position, POSITION).copy(), first, last)
