"""The stage in Chromium. PEGBOARD_SCREENSHOTS names a folder for pictures."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.commands.roster import import_roster
from autograder.course import UserError
from autograder.tournament.event import Event
from autograder.tournament.stage.names import public_names
from autograder.tournament.stage.page import write_stage
from autograder.tournament.stage.show import Show
from browsing import chromium_page, look
from classroom import write_files

SETTINGS = """[tournament]
challenges = ["fixed", "scalability"]
fixed = { codes = 1 }
scalability = { sizes = ["2x2"], codes = 1, to_pass = 1 }
live = { finalists = 8, fixed_codes = 5, sizes = ["10x10", "30x12"] }
"""
MARKUP = "<img src=x onerror=alert(1)> $x$"
LONG = "The Extraordinarily Consistent Guessers of the Tuesday Afternoon Section in Room 204"
# Finds the colour of each peg in turn. Each entry first wastes some guesses.
PLAYER = """
from pegboard import mm_score
def solve(colors, length, chooser):
    {first}
    code = [0] * length
    best = mm_score(code).red
    for place in range(length):
        for color in colors[1:]:
            tried = [*code[:place], color, *code[place + 1:]]
            if (red := mm_score(tried).red) != best:
                code, best = (tried, red) if red > best else (code, best)
                break
"""
ENTRIES = {
    LONG: "pass",
    "W" * 40: "pass",
    MARKUP: "mm_score([0] * length)",
    "s1024": "[mm_score([1] * length) for _ in range(2)]",
    "s2048": "[mm_score([1] * length) for _ in range(3)]",
    "Bayes Watch": "assert length < 10, 's4096 wrote this'",
    "Peg Legs": "[mm_score([1] * length) for _ in range(1100)]",
    "Équipe Zéro": "[mm_score([1] * length) for _ in range(4)]",
}
# Lists what is outside the window, what is outside its lane, and names and digits that are too small to read.
MISFITS = """() => {
  const outside = (inner, outer) => inner.left < outer.left - 1 || inner.top < outer.top - 1
    || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
  const box = (node) => node.getBoundingClientRect();
  const isPhone = Math.min(innerWidth, innerHeight) < 480;  // which scrolls up and down
  const reach = isPhone ? Infinity : 0;
  const screen = { left: 0, top: -reach, right: innerWidth, bottom: innerHeight + reach };
  const isSmall = (node, share) =>
    parseFloat(getComputedStyle(node).fontSize) < (isPhone ? 13 : innerHeight * share);
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [
    ...all(".pb-stage :not(svg *, .pb-confetti *)").filter((node) => outside(box(node), screen)),
    ...all(".pb-row > *, .pb-chart > *")
      .filter((node) => outside(box(node), box(node.closest(".pb-picture")))),
    ...all(".pb-result, .pb-found, .pb-cell, header, footer")
      .filter((node) => node.scrollWidth > node.clientWidth + 1),
    ...all(".pb-name > span").filter((node) => outside(box(node), box(node.parentNode))
      || isSmall(node, 0.03)),
    ...all(".pb-row .pb-peg").filter((node) => isSmall(node, 0.019)),
  ].map((node) => `${node.className} ${node.textContent.slice(0, 30)}`);
}"""
# Visits the first and the last step of every scene. In one go, so that the browser paints none.
EVERY_SCENE = f"""() => {{
  const found = [], main = document.querySelector("main");
  const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {{ key, bubbles: true }}));
  press("Home");
  for (let last = null; last !== (last = `${{main.dataset.scene}} ${{main.dataset.step}}`); press("n")) {{
    found.push([main.dataset.kind, ({MISFITS})()]);
  }}
  return found;
}}"""


@pytest.fixture(scope="module")
def screen():
    with chromium_page(1280, 720) as page:
        yield page


@pytest.fixture
def new_page(screen):
    """Opens windows of one browser, which must meet no error in a script."""
    errors = []
    with screen.context.browser.new_context(
        viewport=screen.viewport_size, reduced_motion="reduce"
    ) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page
    assert errors == []


@pytest.fixture(scope="module")
def final(screen, new_course):
    course = new_course(SETTINGS)
    roster = "id,first name,last name\ns1024,Student,One\ns2048,,\n"
    import_roster(course, write_files(course.root, {"roster.csv": roster}) / "roster.csv")
    entries = {f"{name}.py": PLAYER.format(first=first) for name, first in ENTRIES.items()}
    event = Event("final", write_files(course.root / "entries", entries), course=course)
    event.play()
    event.play_live()
    return event


def place(page):
    return tuple(int(page.locator("main").get_attribute(f"data-{part}")) for part in ("scene", "step"))


def press(page, *keys):
    page.wait_for_selector("main[data-kind]")
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.parametrize("count", range(2, 9))
def test_every_scene_fits_the_screen_and_its_names_are_large(final, new_page, tmp_path, count):
    schedule = final._schedule(live=True)
    chosen = sorted(schedule.entrants, key=lambda each: list(ENTRIES).index(each.name))[:count]
    show = Show("The final", replace(schedule, entrants=chosen), {each.name: each.name for each in chosen})
    write_stage(tmp_path / "stage.html", show.data(), "key")
    page = new_page()
    page.goto((tmp_path / "stage.html").as_uri())
    for width, height in (1280, 720), (1920, 1080), (360, 740), (740, 360):
        page.set_viewport_size({"width": width, "height": height})
        press(page)
        found = page.evaluate(EVERY_SCENE)
        assert {kind for kind, _ in found} == {"finalists", "round", "races", "overall", "podium"}
        assert [(kind, misfits) for kind, misfits in found if misfits] == []
        look(page, f"podium-{count}-{width}")


def test_the_file_shows_the_whole_event_with_nothing_else(final, new_page, tmp_path):
    from playwright.sync_api import expect

    text = (final.home / "stage.html").read_text("utf-8")
    data = re.search(r'id="show">(.*?)</script>', text)[1] + (final.home / "live.html").read_text("utf-8")
    assert not re.search("s1024|s2048|penalt|points", data, re.IGNORECASE) and "s4096" not in text
    page, requests = new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.clock.install()
    page.goto((write_files(tmp_path, {"home.html": text}) / "home.html").as_uri())
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)

    named = page.locator(".pb-name:visible")
    for count in range(8):
        expect(named).to_have_count(count)
        press(page, "Space")
    shown = named.all_inner_texts()
    assert {MARKUP, LONG, "Student One"} < set(shown) and sum("Player " in each for each in shown) == 1

    press(page, "Space", "ArrowRight", "ArrowRight", "ArrowRight")
    game = final.replay(MARKUP, live=True).view()["lanes"][0]
    lane = page.get_by_role("group", name=MARKUP)
    pegs = lane.locator(".pb-played .pb-peg").all_inner_texts()
    assert list(map(int, pegs)) == [*game["guesses"][0], *game["guesses"][1]]
    expect(page.locator(".pb-secret")).to_have_text("?" * 8)
    page.clock.run_for(10_000)
    expect(lane).to_contain_text("Guess 2")
    press(page, "Space")
    page.clock.run_for(1400)
    expect(lane).to_contain_text("Guess 3")

    press(page, "Space")
    second = new_page()
    second.goto(page.url)
    page.reload()
    press(page, "ArrowLeft")
    expect(second.get_by_role("group", name=MARKUP)).to_contain_text("Guess 2")
    second.close()

    press(page, "n")
    look(page, "stage-boards")
    standings = final.standings(live=True)
    leaders = page.locator(".pb-standing.pb-leader .pb-name").all_inner_texts()
    assert set(leaders) == {name for name, rank in standings.challenges["fixed"].items() if rank == 1}
    expect(page.locator(".pb-secret")).to_have_text("".join(map(str, standings.rounds[0].secrets[-1])))
    press(page, *"n" * 6)  # past the overall table and the first round of the ladder
    expect(page.get_by_role("group", name="Bayes Watch")).to_contain_text("Out")
    look(page, "stage-charts")
    press(page, "n", "n", "n")
    winners = page.locator(".pb-rank-1 .pb-name:visible").all_inner_texts()
    assert set(winners) == {name for name, rank in standings.overall.items() if rank == 1} == {LONG, "W" * 40}
    assert set(requests) == {page.url}
    second = new_page()
    second.goto(page.url)  # as on the day, after a rehearsal
    expect(second.locator("main")).to_have_attribute("data-kind", "finalists")


def test_on_a_phone_the_file_goes_to_any_code_and_shows_the_chosen_teams(final, new_page):
    page = new_page()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((final.home / "stage.html").as_uri())
    page.get_by_role("button", name="Rounds").click()
    look(page, "phone-rounds")
    page.get_by_role("button", name="Fixed size: 8x8, code 4").click()
    assert page.inner_text(".pb-count") == "Code 4 of 5" and page.locator(".pb-lane").count() == 8
    secret = final.standings(live=True).rounds[0].secrets[3]
    assert page.locator(".pb-secret .pb-peg").all_inner_texts() == list(map(str, secret))
    page.get_by_role("button", name="Teams").click()
    for team in "Peg Legs", MARKUP:
        page.get_by_role("dialog").get_by_text(team).click()
    look(page, "phone-teams")
    press(page, "n", "Escape")  # the show's keys do nothing in a menu
    assert set(page.locator(".pb-lane .pb-name").all_inner_texts()) == {"Peg Legs", MARKUP}
    assert page.inner_text(".pb-count") == "Code 4 of 5" and page.locator(".pb-standing").count() == 8
    look(page, "phone-boards")


def test_no_number_or_order_on_the_stage_leads_to_a_hidden_rank(final):
    finalists = final._schedule(live=True).entrants
    numbers = [each.number for each in finalists]
    assert numbers != sorted(numbers)
    renumbered = [replace(each, number=each.number + 10) for each in finalists]
    assert public_names(final._course, renumbered) == final.standings(live=True).names


def test_a_live_replay_gives_no_id_and_no_teams_code(final):
    with pytest.raises(UserError, match="There are: .*Student One") as refusal:
        final.replay("nobody", live=True)
    assert not re.search("s1024|s2048", str(refusal.value))
    lanes = final.replay("Bayes Watch", "s1024", round="10x10", live=True).view()["lanes"]
    assert [(lane["name"], lane["bug"]) for lane in lanes] == [
        ("Bayes Watch", "Crashed"),
        ("Student One", ""),
    ]


@contextmanager
def stage_command(course):
    command = [Path(sys.executable).with_name("pegboard"), "tournament", "--event", "trial", "--stage"]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().removeprefix("Open the stage: ").strip()
        finally:
            process.kill()


def test_the_command_serves_a_show_that_screens_share_and_that_survives_a_restart(
    new_course, new_page, screen
):
    from playwright.sync_api import expect

    course = new_course(
        SETTINGS.replace(', "scalability"]', "]").replace("fixed_codes = 5", "fixed_codes = 2")
    )
    entries = {"Ants.py": PLAYER.format(first="pass"), "Bees.py": PLAYER.format(first="mm_score([0] * 8)")}
    event = Event("trial", write_files(course.root / "entries", entries), course=course)
    event.play()
    # A series can't be saved while its draft is a pipe that nobody reads, so the games stay unfinished.
    (event.home / "live/1").mkdir(parents=True)
    os.mkfifo(blocker := event.home / "live/1/.fixed.guesses.json.draft")
    page = new_page()
    page.clock.install()
    with stage_command(course) as (process, url):
        page.goto(url)
        press(page, "Space", "Space", "Space")
        expect(page.locator("main")).to_contain_text("Being played now")
        assert (event.home / "live.html").is_file()
        screen.goto(url)  # which shares no storage with the first
        expect(screen.locator("main")).to_contain_text("Being played now")
    expect(page.locator("footer")).to_contain_text("No contact")
    blocker.unlink()

    with stage_command(course) as (process, again):
        assert again == url
        expect(page.locator("main")).not_to_contain_text("Being played now")
        page.clock.run_for(6000)
        expect(page.get_by_role("group", name="Ants")).to_contain_text("Guess")  # it goes on by itself
        press(page, "n", "ArrowLeft")
        expect(screen.locator("footer")).to_contain_text("Paused")
        expect(screen.locator("main")).to_have_attribute("data-step", str(place(page)[1]))
        where = place(page)
        page.reload()
        press(page)
        assert place(page) == place(screen) == where
        late = {"scene": 0, "step": 0, "paused": False, "serial": 0, "by_timer": True}
        assert page.request.post(f"{url}place", data=json.dumps(late)).json()["place"]["paused"]
        assert page.request.post(f"{url}place", data="[").status == 400
        assert page.request.get(f"{url}../event.json").status == 404
        press(screen, "n", "n", "Space", "Space")
        expect(page.locator(".pb-rank-1 .pb-name:visible")).to_have_text("Ants")
        assert "Ctrl-C" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "stage.html" in process.communicate()[0] and process.returncode == 0
    screen.goto("about:blank")
