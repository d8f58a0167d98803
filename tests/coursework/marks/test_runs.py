from contextlib import chdir, nullcontext
from pathlib import Path
from threading import Event

from econkit.coursework.marks.judging.runs import runs_in
from econkit.coursework.running.plan import job_for
from econkit.coursework.running.records import Report


class SlowRunner(nullcontext):
    def __init__(self):
        super().__init__()
        self.may_finish = Event()

    def start(self):
        pass

    def run(self, job):
        self.may_finish.wait(60)
        return Report()


def test_a_report_goes_to_the_marks_folder_while_keys_run_in_the_masters(tmp_path):
    (masters := tmp_path / "masters").mkdir()
    runner = SlowRunner()
    with chdir(tmp_path), runs_in(Path("marks"), runner, 30) as runs:
        running = runs.start(job_for([], {}, [], {}))
        with chdir(masters):
            runner.may_finish.set()
            running.result()
    assert len(list(tmp_path.glob("marks/state/runs/*.json"))) == 1
    assert not list(masters.iterdir())
