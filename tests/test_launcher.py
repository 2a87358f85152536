import subprocess
import sys

import pytest

from sitesound.pipeline.launcher import start_launcher


@pytest.fixture(scope="module")
def python():
    return start_launcher()


def job(python, folder, code, *arguments):
    (folder / "job.py").write_text(code)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*python, "job.py", *arguments], cwd=folder, env={"TMPDIR": str(folder)}, **pipes)


@pytest.mark.parametrize(
    "code",
    [
        "import os, sys, tempfile; print(sys.argv, os.getcwd(), tempfile.gettempdir(), 'HOME' in os.environ)",
        "import sys; print('partial', end=''); sys.exit('error: a message')",
        "import subprocess; print(subprocess.call('false'))",
    ],
)
def test_a_job_runs_as_under_plain_python(python, tmp_path, code):
    outcomes = []
    for command in (python, [sys.executable]):
        process = job(command, tmp_path, code, "a b", "é" * 50_000)
        outcomes.append((process.communicate(), process.returncode))
    assert outcomes[0] == outcomes[1]


@pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked only on Linux")
def test_a_job_that_crashes_or_is_killed_fails_and_the_next_one_runs(python, tmp_path):
    for code, message in (("1 / 0", "Traceback"), ("import os; os.kill(os.getpid(), 9)", "was killed")):
        process = job(python, tmp_path, code)
        assert message in process.communicate()[1] and process.returncode == 1


def test_a_cancelled_job_stops(python, tmp_path):
    process = job(
        python, tmp_path, "import time; print('began', flush=True); time.sleep(20); print('went on')"
    )
    assert process.stdout.readline() == "began\n"
    process.kill()
    assert process.communicate()[0] == ""


def test_jobs_draw_their_own_random_numbers_and_run_their_exit_handlers(python, tmp_path):
    code = "import atexit, numpy; atexit.register(print, numpy.random.random())"
    first, second = (job(python, tmp_path, code).communicate()[0] for _ in range(2))
    assert float(first) != float(second)
