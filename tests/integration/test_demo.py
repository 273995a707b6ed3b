import re

from classroom import run


def test_the_demo_runs_a_term_and_points_to_files_that_exist(tmp_path):
    result = run("pegboard", tmp_path, "demo")
    assert result.returncode == 0, result.stderr
    marks = dict(re.findall(r"^(student-0\d) +(\S+)", result.stdout, re.MULTILINE))
    assert (marks["student-01"], marks["student-07"], marks["student-09"]) == ("90", "81", "missing")
    assert float(marks["student-04"]) < float(marks["student-02"]) < 90
    assert re.search(r"^4 +White Pegs +0 of 15 .*IndexError", result.stdout, re.MULTILINE)
    paths = re.findall(r"demo/[\w/.-]+", result.stdout.partition("Where to look")[2])
    assert len(paths) == 9 and all((tmp_path / path).is_file() for path in paths)
    report = (tmp_path / "demo/course/state/demo/report.html").read_text(encoding="utf-8")
    assert all(each in report for each in ("counted twice", "does not tell the player", "marker-2"))
