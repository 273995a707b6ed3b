"""Events from end to end, with small boards and players whose games are known."""

import csv
import json
import logging
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from autograder.authoring.handout import write_handout
from autograder.commands.collect import collect
from autograder.commands.grade import grade
from autograder.commands.roster import import_roster
from autograder.course import Course, UserError
from autograder.tournament import executors, series
from autograder.tournament.display import Display
from autograder.tournament.entries import entrants, handed_in
from autograder.tournament.event import Event
from autograder.tournament.freezing import FrozenEvent
from autograder.tournament.lookalikes import lookalikes
from autograder.tournament.ranking import Tally
from autograder.tournament.series import FORFEITED
from classroom import ROOT, cell, hand_in, notebook, outcomes_of, run, write_files
from pegboard import play_series
from processes import players_under, survivors_of_killing

SMALL = """
[assignments."06-project"]
teams = true
[tournament]
fixed = { pegs = 3, colors = 4, codes = 12 }
scalability = { sizes = ["2x3", "3x5", "4x4"], codes = 3, to_pass = 2 }
learning = { pegs = 3, colors = 4, codes = 2, samples = 20 }
live = { finalists = 2, fixed_codes = 3, sizes = ["2x3"], learning_codes = 1 }
limits = { cpu = 0.3, forfeit_after = 2 }
"""
FIXED_ONLY = SMALL + 'challenges = ["fixed"]\n'
FEW_CODES = FIXED_ONLY.replace("codes = 12", "codes = 3")
MARKUP = "=1+<b>Team"


def player(first="pass", each="pass"):
    """Guesses the first code that is still possible."""
    return f"""
import itertools, os, time
from pegboard import mm_score, score
def solve(colors, length, chooser):
    {first}
    history = []
    for code in itertools.product(colors, repeat=length):
        if all(score(guess, code) == reply for guess, reply in history):
            {each}
            history.append((code, mm_score(code)))
"""


WASTEFUL = player("mm_score([0] * length); mm_score([0] * length)")
ENTRIES = {
    "good.py": player(),
    f"{MARKUP}.py": player("print('hello')"),
    "wasteful/player.py": WASTEFUL,
    "quitter.py": player(each="if len(history) == 3 or len(colors) > 4: return"),
    "hangs.py": player(
        "while length == 3 and chooser.name == 'uniform' and len(colors) == 4: pass\n    return"
    ),
    "empty/notes.txt": "no player here",
}


@pytest.fixture(scope="module")
def played(new_course):
    course = new_course(SMALL + 'guests = ["first_consistent"]\n')
    write_files(course.root / "entries", ENTRIES)
    return course, run("pegboard", course, "tournament", "entries", "--event", "dry-run-2")


def test_ranks_go_by_games_solved_then_guesses_and_ties_share(played):
    course, result = played
    assert result.returncode == 0, result.stderr
    standings = Event("dry-run-2", course=course).standings()
    fixed = standings.challenges["fixed"]
    assert [fixed[name] for name in ("good", MARKUP, "wasteful", "quitter")] == [1, 1, 3, 4]
    assert fixed["first_consistent (unranked)"] is None
    tallies = {place.entry: place.tally for place in standings.table(standings.rounds[0])}
    assert tallies["quitter"].mean < tallies["good"].mean == tallies["first_consistent (unranked)"].mean
    assert "holds no player.py" in tallies["empty"].loss
    assert [standings.overall[name] for name in ("good", MARKUP, "wasteful")] == [1, 1, 3]
    assert "minutes if each game uses its 0.3 s" in result.stderr and "Winner on test-4" in result.stdout


def test_the_ladder_ends_at_the_first_failed_round(played):
    standings = Event("dry-run-2", course=played[0]).standings()
    assert (standings.height("good"), standings.height("quitter")) == (3, 1)
    assert "3x5" in standings.results["quitter"] and "4x4" not in standings.results["quitter"]


def test_an_entry_that_keeps_timing_out_forfeits(played):
    scores = Event("dry-run-2", course=played[0]).standings().results["hangs"]["fixed"]
    assert [score.reason == FORFEITED for score in scores] == [False] * 2 + [True] * 10
    assert "CPU time" in Tally(scores).loss


def test_names_stay_text_in_the_page_and_the_csv(played):
    home = Event("dry-run-2", course=played[0]).home
    page = (home / "standings.html").read_text(encoding="utf-8")
    assert "=1+&lt;b&gt;Team" in page and MARKUP not in page
    assert "http" not in page and "<script" not in page
    with (home / "standings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(row["entry"], row["round"]): row for row in csv.DictReader(file)}
    assert (rows[f"'{MARKUP}", "fixed"]["solved"], rows["wasteful", "fixed"]["round rank"]) == ("12", "3")


def test_each_entry_gets_a_report(played):
    reports = Event("dry-run-2", course=played[0]).home / "reports"
    pages = {path.name.rpartition("-")[0]: path.read_text(encoding="utf-8") for path in reports.iterdir()}
    assert len(pages) == 6 and "Fail" not in pages["good"]
    assert re.search(
        "3x5.*solving 2 of its 3 codes, so the climb ends.*returned before", pages["quitter"], re.DOTALL
    )
    assert "Fail</b> It prints nothing" in pages["-1-b-Team"]


def test_a_later_hand_in_changes_no_result_and_a_replay_shows_the_games(played, capsys):
    course, _ = played
    event = Event("dry-run-2", course.root / "entries", course=course)
    before = event.standings().results
    write_files(course.root / "entries", {"hangs.py": player()})
    assert event.play().results == before
    assert "The entries have changed since" in capsys.readouterr().err
    lanes = event.replay("good", "wasteful", round="4x4", game=2).view()["lanes"]
    assert [len(lane["guesses"]) for lane in lanes] == [
        before[lane["name"]]["4x4"][1].guesses for lane in lanes
    ]
    assert lanes[0]["guesses"][-1] == lanes[1]["guesses"][-1]


@pytest.mark.parametrize(
    ("names", "options", "words"),
    [
        (["nobody"], {}, "there is no entry 'nobody'"),
        ([["good", "hangs"]], {}, "there is no entry"),
        ([], {}, "give 1 to 6 entries"),
        (["good"], {"round": "9x9"}, "there is no round '9x9'. There are: fixed, 2x3"),
        (["good"], {"round": [3, 5]}, "there is no round"),
        (["good"], {"game": "2"}, "the games 1 to 12, and no game '2'"),
        (["good"], {"game": 0}, "no game 0"),
        (["quitter"], {"round": "4x4"}, "quitter has played no games in the round 4x4"),
        (["empty"], {}, "empty has played no games"),
    ],
)
def test_a_replay_that_cannot_be_shown_says_why_with_no_traceback(played, names, options, words):
    with pytest.raises(UserError, match=words) as refusal:
        Event("dry-run-2", course=played[0]).replay(*names, **options)
    assert refusal.value._render_traceback_() == [str(refusal.value)]


def project(source):
    book = notebook("06-project/player", "assignments")
    cell(book, "player")["source"] = source
    return {"player.ipynb": book, "report.ipynb": notebook("06-project/report", "assignments")}


def test_a_term_from_the_dry_run_to_the_marks(new_course):
    course = new_course(FIXED_ONLY)
    roster = "id,team\na1,Ants\na2,Ants\nb1,Bees\nc1,Cats\nd1,Dogs\n"
    import_roster(course, write_files(course.root, {"roster.csv": roster}) / "roster.csv")
    for student, source in ("a2", player()), ("b1", player("1 / 0")), ("c1", player("1 / 0")):
        hand_in(course, student, project(source), "06-project")
    dry_run = Event("dry-run-1", course=course)
    dry_run.play()
    assert dry_run.penalties() == {"Bees": 5, "Cats": 5, "Dogs": 5}
    assert "No player was handed in" in (dry_run.home / "reports/Dogs-4.html").read_text(encoding="utf-8")
    penalty = ("pegboard", course, "tournament", "--event=dry-run-1", "--penalty", "Bees")
    assert "a penalty is from 0 to 5 points, not 'abc'" in run(*penalty, "abc").stderr
    assert "Bees loses 2 points" in run(*penalty, "2").stdout

    renamed = roster.replace("Ants", "Aardvarks").replace("Bees", "Badgers")
    import_roster(course, write_files(course.root, {"roster.csv": renamed}) / "roster.csv")
    assert dry_run.penalties() == {"Badgers": 2, "Cats": 5, "Dogs": 5}
    hand_in(course, "b1", project(WASTEFUL), "06-project")
    final = Event("final", course=course)
    sealed = repr(final.play()) + "".join(path.read_text("utf-8") for path in final.home.glob("standings.*"))
    assert "Entry 1" in sealed and not any(
        team in sealed + final.notes() for team in ("Aardvarks", "Badgers", "Cats")
    )
    for entry in final.standings().overall:
        assert "ZeroDivision" not in repr(final.replay(entry))
        with pytest.raises(UserError, match="^the live programme of final has not been played$"):
            final.replay(entry, live=True)
    assert final.standings().rounds[0].secrets != dry_run.standings().rounds[0].secrets
    assert final.reveal() == ["Aardvarks", "Badgers"]
    podium = final.play_live()
    assert podium.overall == {"Aardvarks": 1, "Badgers": 2} and 'class="podium"' in podium._repr_html_()
    assert podium.rounds[0].secrets != final.standings().rounds[0].secrets[:3]

    def marks():
        return {student: each.mark for student, each in outcomes_of(course, "06-project").items()}

    import_roster(course, write_files(course.root, {"roster.csv": roster}) / "roster.csv")
    assert "Ants 10, Bees 6.33, Cats 0, Dogs 0" in final.write_marks()
    assert marks() == {"a1": 10, "a2": 10, "b1": 6.33, "c1": 0, "d1": None}
    hand_in(course, "b1", project(player()), "06-project")  # a rewrite after the final
    assert grade(course, "06-project")[1] and marks()["b1"] == 6.33

    feedback = (course.folder("feedback", "b1", "06-project") / "player.html").read_text("utf-8")
    assert "Rank 2 of 3 at the final: 3.33 of 5. A player that runs: 3 of 5, since" in feedback
    [page] = final.home.glob("reports/Badgers-*")
    assert "Rank 2 of 3" in page.read_text("utf-8") and "Points: 6.33 of 10" in page.read_text("utf-8")
    assert "mark is now 7.83" in dry_run.set_penalty("Bees", 0.5)
    assert marks()["b1"] == 7.83 and "Points: 7.83 of 10" in page.read_text("utf-8")
    assert "out of date" not in final.notes()
    shutil.rmtree(dry_run.home)
    assert "The written mark of Bees is out of date" in final.notes()


def test_a_team_whose_hand_in_is_in_doubt_waits_while_the_others_play(new_course, tmp_path):
    course = new_course(FIXED_ONLY)
    import_roster(course, write_files(tmp_path, {"r.csv": "id,team\na1,Ants\na2,Ants\nb1,Bees\n"}) / "r.csv")
    timed = {"timestamp.txt": "2027-02-01 20:00:00 UTC"}
    sent = {"a1": project(player()) | timed, "a2": project(player("1 / 0")), "b1": project(WASTEFUL) | timed}
    for student, files in sent.items():
        write_files(tmp_path / "first" / student, files)
    collect(course, "06-project", tmp_path / "first")
    final = Event("final", course=course)
    final.play()
    assert final.reveal() == ["Bees"]
    assert "Ants has not played" in final.notes() and "pegboard withdraw" in final.notes()
    with pytest.raises(UserError, match="no marks were written.\nAnts has not played"):
        final.write_marks()

    # Once the codes are out, a new hand-in does not play in place of the old ones.
    later = project(player("return")) | {"timestamp.txt": "2027-03-01 20:00:00 UTC"}
    collect(course, "06-project", write_files(tmp_path / "second/a1", later).parent)
    final.play()
    [number] = re.findall(r"hand-in (\d+) \(from a2\)", final.notes())
    withdrawn = run("pegboard", course, "withdraw", "06-project", "team-ants", "--hand-in", number)
    assert withdrawn.returncode == 0, withdrawn.stderr
    assert final.play().overall == {"Ants": 1, "Bees": 2}
    assert "Ants 10, Bees 7.5" in final.write_marks()


def test_the_template_plays_but_an_optional_entry_left_blank_does_not(new_course):
    course = new_course()
    hand_in(course, "idle", {"player.ipynb": notebook("06-project/player", "assignments")}, "06-project")
    assert play_series(handed_in(course, "06-project")["idle"], [(0, 1, 2)], 3)[0].solved
    for student, room in ("idle", "assignments"), ("keen", "solutions"):
        hand_in(
            course, student, {"baselines.ipynb": notebook("02-baselines/baselines", room)}, "02-baselines"
        )
    assert list(handed_in(course, "02-baselines")) == ["keen"]


def test_a_notebook_in_a_folder_gets_the_released_baselines(shared_course, tmp_path):
    files = {"alone.ipynb": notebook("06-project/player", "assignments")}
    [entrant] = entrants(shared_course, write_files(tmp_path, files))
    assert play_series(entrant.program, [(0, 1, 2)], 3)[0].solved


def test_near_copies_are_pointed_out(shared_course, tmp_path):
    entry = ROOT / "solutions/reference"
    staff = {path.relative_to(entry).as_posix(): path.read_text("utf-8") for path in entry.rglob("*.py")}
    own = cell(notebook("06-project/player"), "player")["source"]
    stub = cell(notebook("06-project/player", "assignments"), "player")["source"]
    files = {f"borrower/{name}": text.replace("guess", "attempt") for name, text in staff.items()}
    files |= {"first.py": own, "second.py": "# Mine!\n" + own.replace("pool", "heap"), "honest.py": player()}
    files |= {"unchanged.py": stub, "unchanged-too.py": stub}
    found = lookalikes(shared_course, entrants(shared_course, write_files(tmp_path, files)))
    assert [line.split(" share")[0] for line in found] == [
        "borrower and the staff player",
        "first and second",
    ]


SLOW = {
    f"slow-{n}.py": player(f"time.sleep(0.1); [mm_score([0] * length) for _ in range({n})]") for n in range(6)
}


def outcomes(event):
    results = event.standings().results
    return {entry: [score[:2] for score in rounds["fixed"]] for entry, rounds in results.items()}


def start_and_wait_for_a_series(course):
    write_files(course.root / "entries", SLOW)
    command = [Path(sys.executable).with_name("pegboard"), "tournament", "entries"]
    process = subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    while not list(course.state.glob("events/trial/full/*/*.scores.json")):
        assert process.poll() is None, process.stdout.read().decode()
        time.sleep(0.02)
    return process


@pytest.fixture(scope="module")
def undisturbed(new_course):
    course = new_course(FEW_CODES)
    event = Event("trial", write_files(course.root / "entries", SLOW), course=course)
    event.play()
    return outcomes(event)


def test_a_killed_run_plays_only_what_is_missing(new_course, undisturbed):
    course = new_course(FEW_CODES + "[grading]\nworkers = 2\n")
    with start_and_wait_for_a_series(course) as process:
        assert survivors_of_killing(process) == []
    saved = {path: path.stat().st_mtime_ns for path in course.state.rglob("*.scores.json")}
    assert len(saved) < 6
    event = Event("trial", course=course)
    event.play()
    assert saved == {path: path.stat().st_mtime_ns for path in saved}
    assert outcomes(event) == undisturbed


def test_a_dask_cluster_gives_the_same_games_though_a_worker_is_killed(new_course, undisturbed, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        course = new_course(FEW_CODES + f'dask = "{cluster.scheduler_address}"\n')
        with start_and_wait_for_a_series(course) as process:
            victim = psutil.Process(cluster.workers[0].pid)
            while not (players := players_under(victim.pid)):  # so that it dies in the middle of a series
                assert process.poll() is None
                time.sleep(0.01)
            victim.kill()
            said = process.communicate()[0].decode()
    assert process.returncode == 0, said
    assert set(players.values()) == {"bwrap"} or "NOT confined" in said
    assert outcomes(Event("trial", course=course)) == undisturbed


def test_a_cluster_with_another_kit_or_that_dies_stops_the_run_with_its_cause(
    new_course, undisturbed, tmp_path, monkeypatch, caplog
):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "WORKERS_RETURN_WITHIN", 0.2)
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [caplog.handler])

    def saved():
        return {path: path.stat().st_mtime_ns for path in event.home.rglob("*.scores.json")}

    def play_and_kill(victim, words):
        """Once one more series is saved."""
        before = saved()
        with monkeypatch.context() as patch, pytest.raises(UserError, match=f"{words}.*\n.*is saved"):
            patch.setattr(Display, "show", lambda *_: saved() != before and victim.kill())
            event.play()

    with dask_cluster(tmp_path) as (address, scheduler, worker, start_worker):
        course = new_course(FEW_CODES + f'dask = "{address}"\n')
        event = Event("trial", write_files(course.root / "entries", SLOW), course=course)
        with monkeypatch.context() as patch, pytest.raises(UserError, match="worker at .* another version"):
            patch.setattr(series, "kit_digest", lambda: "of another version")
            event.play()
        assert not saved()
        play_and_kill(worker, "lost all its workers")
        start_worker()
        play_and_kill(scheduler, "stopped answering")
    kept = saved()
    assert 1 < len(kept) < 6 and "Traceback" not in caplog.text
    monkeypatch.setattr(executors, "ANSWER_WITHIN", 0.2)
    with pytest.raises(UserError, match="can't be reached"):
        event.play()
    write_files(course.root, {"course/course.toml": FEW_CODES})
    event.play()
    assert kept.items() < saved().items() and outcomes(event) == undisturbed


@contextmanager
def dask_cluster(folder):
    """A scheduler, a worker and a way to start another, on loopback. Nothing restarts a worker."""
    dask, file = Path(sys.executable).with_name("dask"), folder / "scheduler.json"

    def start(*arguments, until):
        command = [dask, *arguments, "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
        process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(process.kill)
        assert any(until in line for line in process.stderr)
        return process

    def start_worker():
        return start(
            "worker", "--nthreads=1", "--no-nanny", "--local-directory", folder, until="Registered to"
        )

    with ExitStack() as stack:
        scheduler = start("scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", until="Scheduler at")
        worker = start_worker()
        yield json.loads(file.read_bytes())["address"], scheduler, worker, start_worker


def test_a_player_finds_no_secret_in_its_process(new_course):
    """It looks through its objects, environment and random numbers for a code of the right length."""
    snoop = """
import gc, os, random, re, sys
from pegboard import mm_score
def solve(colors, length, chooser):
    found = [each for each in gc.get_objects() if type(each) in (list, tuple)]
    found += [inner for each in found for inner in each if type(inner) is tuple]
    found += [list(map(int, re.findall(r"\\d+", text))) for text in [*os.environ.values(), *sys.argv]]
    found += [random.choices(colors, k=length), chooser()]
    for code in found:
        if len(code) == length and all(type(color) is int and color in colors for color in code):
            mm_score(code)
"""
    course = new_course('[tournament]\nchallenges = ["fixed"]\nfixed = { pegs = 12, colors = 9, codes = 3 }')
    standings = Event(
        "trial", write_files(course.root / "entries", {"snoop.py": snoop}), course=course
    ).play()
    scores = standings.results["snoop"]["fixed"]
    assert all(score.guesses >= 2 and "returned before" in score.reason for score in scores)


def test_the_projects_handout_holds_the_samples(shared_course, tmp_path):
    assert "test-4" in run("pegboard", shared_course, "samples").stdout
    write_handout(shared_course, "06-project", tmp_path / "project.zip")
    written = (shared_course.state / "samples/test-4.txt").read_bytes()
    assert ZipFile(tmp_path / "project.zip").read("06-project/test-4.txt") == written


def test_a_stored_event_opens_whole_and_a_damaged_one_is_named(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/format-2.zip", tmp_path)
    final = Event("final", course=Course(tmp_path))
    file = final.home / "event.json"
    stored = json.loads(file.read_bytes())
    stored["entrants"][0]["program"]["files"]["latin-\udce9.bin"] = "+/+/"
    file.write_text(json.dumps(stored))
    FrozenEvent.read(file).write(file)
    added = {"warning": None, "doubt": None}
    entrants = [each | added | {"number": n} for n, each in enumerate(stored["entrants"], start=1)]
    for each in entrants:
        each["program"] = each["program"] | {"notebook": [], "fallback": []}
    assert json.loads(file.read_bytes()) == stored | {"entrants": entrants}
    assert Event("dry-run-1", course=Course(tmp_path)).penalties()["Blue Pegs"] == 2
    file.write_text(json.dumps(stored | {"rounds": 7}))
    with pytest.raises(UserError, match="event.json is damaged"):
        final.standings()


def test_a_final_that_the_release_stored_is_shown_on_the_stage_and_follows_a_penalty(tmp_path, capsys):
    shutil.unpack_archive(ROOT / "tests/released/format-1.zip", tmp_path)
    final = Event("final", course=Course(tmp_path))
    podium = final.play_live()
    show = json.loads(
        re.search(r'id="show">(.*?)</script>', (final.home / "stage.html").read_text("utf-8"))[1]
    )
    places = show["scenes"][-1]["places"]
    assert {show["finalists"][place["finalist"]]["name"]: place["rank"] for place in places} == podium.overall
    final.play()
    assert "entries have changed" not in capsys.readouterr().err

    course = Course(tmp_path)
    renamed = "id,team\nstudent-03,Indigo\nstudent-04,Indigo\n"
    import_roster(course, write_files(tmp_path, {"roster.csv": renamed}) / "roster.csv")
    dry_run = Event("dry-run-1", course=course)
    assert dry_run.penalties()["Indigo"] == 2
    dry_run.set_penalty("Indigo", 1)
    marks = outcomes_of(course, "06-project")
    assert (marks["student-01"].points, marks["student-03"].points) == (10, 6.5)


def test_a_student_whose_id_changes_after_the_final_keeps_their_result(new_course, tmp_path):
    course, roster = new_course(FIXED_ONLY), "id,email,lms_id\nold,a@example.org,501\n"
    import_roster(course, write_files(tmp_path, {"r.csv": roster}) / "r.csv")
    hand_in(course, "old", project(player()), "06-project")
    final = Event("final", course=course)
    final.play()
    final.reveal()
    final.write_marks()
    import_roster(course, write_files(tmp_path, {"r.csv": roster.replace("old", "new")}) / "r.csv")
    assert "out of date" not in final.notes() and "new 10" in final.write_marks()
