"""The thread that runs a user's code."""

import contextvars
import copy
import threading

import pytest

from ludosim.agents.plugins.call_thread import CallThread
from ludosim.agents.plugins.user_code import Overdue


def test_one_thread_serves_call_after_call_also_after_an_error(monkeypatch):
    monkeypatch.setattr("ludosim.agents.plugins.call_thread._IDLE_SECONDS", 10)
    caller = CallThread()
    first = caller.within(10, threading.current_thread)
    with pytest.raises(KeyError):
        caller.within(10, lambda: {}["key"])
    assert caller.within(10, threading.current_thread) is first is not threading.current_thread()
    assert copy.deepcopy(caller).within(10, threading.current_thread) is not first


def test_an_idle_thread_ends_and_is_replaced(monkeypatch):
    monkeypatch.setattr("ludosim.agents.plugins.call_thread._IDLE_SECONDS", 0.001)
    caller = CallThread()
    caller.within(10, threading.current_thread).join()
    assert caller.within(10, lambda: 3) == 3


def test_a_late_answer_is_not_taken_for_that_of_the_next_call():
    caller, release = CallThread(), threading.Event()
    with pytest.raises(Overdue):
        caller.within(0.001, release.wait)
    release.set()
    assert caller.within(10, lambda: "next") == "next"


def test_each_call_sees_the_callers_context():
    caller, variable = CallThread(), contextvars.ContextVar("variable")
    for value in (1, 2):
        variable.set(value)
        assert caller.within(10, variable.get) == value
