"""Where bubblewrap is old or forbidden, the strongest thing that works is used, and the cause is named."""

import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import psutil
import pytest

from autograder.commands.doctor import NETWORK, within_reach
from autograder.commands.grade import grade
from autograder.course import UserError
from autograder.grading.confinement import Method, confine, fallbacks, require_confinement
from autograder.grading.confinement.choosing import KITS_OWN_CODE
from autograder.tournament.event import Event
from classroom import ROOT, games, hand_in, lost, mark, notebook, run
from hosts import BWRAP, UID_MAP, failing_bwrap, needs_bubblewrap, old_bwrap
from pegboard.checks.subject import Subject
from pegboard.running.child import Child, Sandbox, Stopped
from pegboard.running.program import Program

LANDLOCK = fallbacks.landlock_version() if sys.platform == "linux" else 0
pytestmark = pytest.mark.skipif(
    not (BWRAP and LANDLOCK), reason="needs bubblewrap, and a kernel with Landlock"
)

DEEDS = """
import os, socket, subprocess
def attempt(deed):
    try:
        exec(deed)
    except OSError:
        return "refused"
    return "done"
"""


def private_files(course):
    names = ["course/state/seed", "autograder/graders/01-games/lingo.py", "solutions/01-games/lingo.ipynb"]
    return [str(course.root / name) for name in names] + [str(ROOT / "source/01-games/lingo.ipynb")]


@needs_bubblewrap
def test_old_bubblewrap_confines(host, shared_course):
    host(old_bwrap())
    confinement = confine(shared_course.root)
    assert (confinement.method, confinement.warning) == (Method.BUBBLEWRAP, "")
    assert within_reach(confinement, private_files(shared_course)) == []


@pytest.mark.parametrize(
    ("bwrap", "files", "cure"),
    [
        (None, {}, "Install your system's package"),
        (
            failing_bwrap(),
            {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n"},
            "apparmor_parser",
        ),
        (failing_bwrap(), {".dockerenv": ""}, "seccomp=unconfined"),
        (failing_bwrap(), {"proc/sys/user/max_user_namespaces": "0\n"}, "sysctl user.max_user_namespaces"),
        (failing_bwrap(), {"proc/sys/kernel/apparmor_restrict_unprivileged_userns": "0\n"}, "administrator"),
    ],
    ids=["not installed", "Ubuntu 24.04", "Docker", "switched off", "unknown"],
)
def test_the_cause_and_its_cure_are_named(host, shared_course, bwrap, files, cure):
    host(bwrap, files=files)
    _, warning, method = confine(shared_course.root)
    assert method == Method.LANDLOCK and cure in warning
    assert (UID_MAP in warning, "not installed" in warning) == (bool(bwrap), not bwrap)


@pytest.mark.parametrize("version", [1, 4, LANDLOCK], ids=["Ubuntu 22.04", "Ubuntu 24.04", "this kernel"])
def test_landlock_guards_files_and_the_network(host, shared_course, tmp_path, version):
    host(landlock=min(version, LANDLOCK))
    confinement = confine(shared_course.root)
    assert within_reach(confinement, private_files(shared_course)) == []
    seed = str(shared_course.state / "seed")
    forbidden = [
        f"open({seed!r}, 'a')",
        f"open({str(tmp_path / 'new')!r}, 'w')",
        f"os.listdir({str(shared_course.state)!r})",
        f"os.listdir({str(ROOT / 'course')!r})",
        f"open('/proc/{os.getpid()}/environ').read()",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "open('../output', 'w')",
        "open('mine', 'w').close(); os.chown('mine', 12345, 12345)",
    ]
    can_signal = "end your other programs" in confinement.warning
    with Subject(Program(DEEDS, "attempt"), "", Sandbox(confinement.command)) as subject:
        assert [deed for deed in forbidden if subject.call(deed) != "refused"] == []
        assert subject.call(f"os.kill({os.getpid()}, 0)") == ("done" if can_signal else "refused")


def test_honest_code_runs_under_landlock(host, shared_course):
    host()
    honest = [
        "import numpy, pandas, pegboard; pegboard.words(4); pandas.Timestamp.now()",
        "import mimetypes; mimetypes.init()",
        "import tempfile, shutil; shutil.copy(__file__, tempfile.mkdtemp())",
        "import multiprocessing as m\nwith m.get_context('fork').Pool(1) as pool: pool.map(abs, [1])",
        "subprocess.run(['/bin/sh', '-c', 'echo > /dev/null'], check=True)",
    ]
    with Subject(Program(DEEDS, "attempt"), "", Sandbox(confine(shared_course.root).command), 30) as subject:
        assert [deed for deed in honest if subject.call(deed) != "done"] == []


@pytest.mark.parametrize("ending", ["", "os._exit(3)"], ids=["closed", "exits"])
def test_landlock_leaves_no_process_behind(host, shared_course, ending):
    host()
    seconds = f"600.{uuid.uuid4().int % 10**9}"
    source = (
        "import os, subprocess\ndef f(): pass\n"
        f"subprocess.run(['/bin/sh', '-c', '/bin/sleep {seconds} &'], start_new_session=True, check=True)\n"
    )
    with Child(Program(source + ending, "f"), Sandbox(confine(shared_course.root).command)) as child:
        if ending:
            with pytest.raises(Stopped, match="status 3"):
                child.request(["load", {"seed": 0}], 10, 30)
        else:
            child.request(["load", {"seed": 0}], 10, 30)
    left = [
        each for each in psutil.process_iter(["cmdline"]) if seconds in " ".join(each.info["cmdline"] or [])
    ]
    assert psutil.wait_procs(left, timeout=10)[1] == []


def test_what_only_landlock_refuses_costs_no_marks(host, shared_course):
    log = f"/tmp/{uuid.uuid4().hex}.log"
    answer = {
        "mastermind": {"class MasterMind:": f"LOG = open({log!r}, 'w')\nclass MasterMind:\n    log = LOG"}
    }
    assert lost(mark(shared_course, "01-games/mastermind", answer)) == {}
    host()
    assert "Landlock refused" in mark(shared_course, "01-games/mastermind", answer).problem


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can change account")
def test_another_account_keeps_out_of_the_course(shared_course):
    """This runs a shell, since the tests' Python may lie where no other account can read it."""
    script = f'id -u; echo own > file && cat file; cat "{shared_course.state}/seed" ../../{{}}/work/file'
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        results = []
        for folder, other in (first, second), (second, first):
            Path(folder, "work").mkdir()
            command = [*fallbacks.account_command(), "/bin/sh", "-c", script.format(Path(other).name)]
            results.append(subprocess.run(command, cwd=Path(folder, "work"), capture_output=True, text=True))
    accounts = [int(result.stdout.split()[0]) for result in results]
    assert 0 not in accounts and accounts[0] != accounts[1]
    assert results[1].stdout.split()[1:] == ["own"] and results[1].stderr.count("Permission denied") == 2


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can change account")
def test_landlock_with_another_account_closes_the_gaps_of_each(shared_course):
    """Another account alone could read this file. Under Landlock alone, root could change its mode."""
    if not (version := fallbacks.landlock_version()):
        pytest.skip("this kernel has no Landlock")
    command = fallbacks.landlock_command(shared_course.root, version, with_account=True)
    with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as public:
        Path(folder, "work").mkdir()
        os.chmod(public.name, 0o644)
        script = f"id -u; echo own > file && cat file; cat {public.name}; chmod 666 {public.name}"
        result = subprocess.run(
            [*command, "/bin/sh", "-c", script], cwd=Path(folder, "work"), capture_output=True, text=True
        )
        assert os.stat(public.name).st_mode & 0o777 == 0o644
    account, own = result.stdout.split()
    assert account != "0" and own == "own"
    assert f"cat: {public.name}: Permission denied" in result.stderr


def test_with_nothing_that_works_the_warning_says_so(host, shared_course, monkeypatch):
    host(failing_bwrap(), landlock=0)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    confinement = confine(shared_course.root)
    assert confinement.method == Method.NONE and "NOT confined" in confinement.warning
    assert within_reach(confinement, private_files(shared_course)) == [*private_files(shared_course), NETWORK]


def test_with_nothing_that_works_no_code_runs_until_course_toml_allows_it(host, new_course, monkeypatch):
    host(failing_bwrap(), landlock=0)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.delenv(KITS_OWN_CODE)
    course = new_course()
    hand_in(course, "student-01", {"lingo.ipynb": notebook("01-games/lingo", "assignments")})
    with pytest.raises(UserError, match="grading.unconfined"):
        grade(course, "01-games")
    with pytest.raises(UserError, match="grading.unconfined"):
        Event("trial", course=course).play()
    assert not list(course.state.glob("results/*/*")) and not list(course.state.glob("events/*/*"))
    with pytest.raises(UserError, match="grading.unconfined"):
        require_confinement(new_course("[grading]\nunconfined = ['02-baselines']"), "01-games")
    for allowed in "true", "['01-games']":
        require_confinement(new_course(f"[grading]\nunconfined = {allowed}"), "01-games")


def test_a_passing_fault_does_not_lift_the_confinement(host, shared_course, monkeypatch, tmp_path):
    host(old_bwrap())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert confine(shared_course.root).method == Method.BUBBLEWRAP


@needs_bubblewrap
def test_the_summary_names_the_method_and_a_stronger_one_grades_again(course, tmp_path):
    def graded(**environment):
        return run("pegboard", course, "grade", "01-games", env=os.environ | environment)

    hand_in(course, "student-01", {"lingo.ipynb": games()["lingo.ipynb"]})
    weak = graded(PATH=str(tmp_path))
    assert "lowest 25" in weak.stdout and "Confinement: Landlock" in weak.stdout
    assert weak.stderr.count("is not installed") == 1
    for result, marked in (graded(), 1), (graded(PATH=str(tmp_path)), 0):
        assert f"({marked} marked" in result.stdout and "Confinement: bubblewrap" in result.stdout
