import threading

import pytest

from engine.core.errors import StepforwardError
from gui.state.worker import Worker


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.close()


def until_stopped(progress):
    while True:
        progress.update(0.5, "Working")


def test_work_runs_on_the_thread_and_its_result_comes_back(worker, qtbot):
    seen = []
    worker.submit(
        lambda _: threading.get_ident(), lambda at: seen.append((at, threading.get_ident()))
    )
    qtbot.waitUntil(lambda: worker.idle)
    [(worked_on, delivered_on)] = seen
    assert worked_on != delivered_on == threading.get_ident()


def test_a_quick_job_cuts_in_on_a_patient_one_which_stop_then_ends(worker, qtbot):
    seen = []
    with qtbot.waitSignal(worker.progressed, check_params_cb=lambda _, text: text == "Working"):
        worker.submit(
            until_stopped,
            seen.append,
            stopped=lambda: seen.append("stopped"),
            label="x",
            patient=True,
        )
    worker.submit(lambda _: "quick", seen.append)
    qtbot.waitUntil(lambda: seen == ["quick"])
    worker.stop_shown()
    qtbot.waitUntil(lambda: seen == ["quick", "stopped"])


def test_a_cancelled_job_is_never_heard_of_even_if_it_had_finished(worker, qtbot):
    seen, finished = [], threading.Event()
    job = worker.submit(lambda _: finished.set(), seen.append)
    assert finished.wait(30)
    job.cancel()
    qtbot.waitUntil(lambda: worker.idle)
    assert seen == []


def test_a_refusal_becomes_a_message(worker, qtbot):
    def refuse(_):
        raise StepforwardError("No.")

    with qtbot.waitSignal(worker.refused) as refused:
        worker.submit(refuse, print)
    assert refused.args == ["No."]


def test_closing_ends_work_that_is_under_way(worker):
    worker.submit(until_stopped, print, patient=True)
    worker.close()
    assert worker.isFinished()
