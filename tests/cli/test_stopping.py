"""SIGTERM, when it comes twice."""

import signal

from ludosim.cli import process


def test_a_repeat_is_ignored_only_for_a_moment(monkeypatch):
    handlers, clock = {}, [0.0]
    with monkeypatch.context() as patch:
        patch.setattr(signal, "getsignal", lambda number: signal.SIG_DFL)
        patch.setattr(signal, "signal", handlers.__setitem__)
        process.treat_stop_signals_as_ctrl_c()

    def stops_at(seconds):
        clock[0] = seconds
        try:
            handlers[signal.SIGTERM](signal.SIGTERM, None)
        except KeyboardInterrupt:
            return True
        return False

    monkeypatch.setattr(process.time, "monotonic", lambda: clock[0])
    assert list(map(stops_at, (0, 0.1, 5))) == [True, False, True]
