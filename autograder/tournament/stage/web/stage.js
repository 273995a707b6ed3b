// Runs the show: draws the place that it is at, moves on when a step's time is up, and takes the keys.

let show = showIn(document);
let place = null; // until the keeper has said
let drawn = null; // the scene on the screen, and its view
let timer = null;
const chosenTeams = new Set(); // those whose boards this window shows

const main = make("main", "scene");
const hint = labelled(make("span", "prompt"), "Status", "status");
const contact = make("span", "contact");
const playButton = control("Space", "Pause", playOrPause);
const controls = [
  control("C", "Rounds", chooseRound),
  control("T", "Teams", chooseTeams),
  control("Home", "Start", () => go(START), "wide-only"),
  control("←", "Back", () => stepBy(-1)),
  playButton,
  control("→", "Step", () => stepBy(1)),
  control("N", "Skip", skip),
  control("F", "Full screen", fullScreen, "wide-only"),
];
document.body.append(make("div", "stage", main, make("footer", "", hint, contact, controls)));

const keeper = (document.getElementById("served") ? serverKeeper : browserKeeper)({
  onPlace(next) {
    if (!place || !isSamePlace(next, place)) draw(next);
  },
  onShow(next) {
    const wasWaiting = place && place.scene >= show.scenes.length;
    show = next;
    if (wasWaiting) redraw();
  },
  onContact(isThere) {
    contact.textContent = isThere ? "" : "No contact with the notebook or command";
  },
});

function control(key, name, action, classes = "") {
  return button(`control ${classes}`, name, [make("span", "shortcut", `${key}: `), name], action);
}

function finalists() {
  return show.finalists.map((each, index) => ({
    ...each,
    letter: SYMBOLS[10 + (index % 26)].toUpperCase(),
    hasBoard: !chosenTeams.size || chosenTeams.has(index),
  }));
}

// Past the last scene that has been played comes one that waits for more.
function sceneAt(index) {
  return show.scenes[index] ?? { kind: "waiting", ...show.waiting };
}

function lastScene() {
  return show.waiting ? show.scenes.length : show.scenes.length - 1;
}

function stepsAt(index) {
  const scene = sceneAt(index);
  return SCENES[scene.kind].steps(scene, show.finalists);
}

function draw(next) {
  const index = Math.min(next.scene, lastScene());
  const [scene, steps] = [sceneAt(index), stepsAt(index)];
  place = { scene: index, step: Math.min(next.step, steps.length - 1), paused: next.paused };
  if (drawn?.index !== index) {
    drawn = { index, view: SCENES[scene.kind].view(scene, finalists(), show.title) };
    main.replaceChildren(drawn.view.node);
    fitNames(main);
  }
  const step = steps[place.step];
  drawn.view.show(step);
  Object.assign(main.dataset, { kind: scene.kind, ...place });

  const isEnd = !neighbour(1);
  const action = !step.time ? "Next" : place.paused ? "Play" : "Pause";
  labelled(playButton, action, "button").lastChild.textContent = action;
  hint.textContent = isEnd ? "" : !step.time ? "Press Space" : place.paused ? "Paused" : "";
  clearTimeout(timer);
  if (scene.kind === "waiting") timer = scene.stopped ? null : keeper.wait();
  else if (step.time && !place.paused) timer = setTimeout(() => go(neighbour(1), true), step.time);
}

function redraw() {
  drawn = null;
  if (place) draw(place);
}

// The place one step on or back, if there is one.
function neighbour(direction) {
  const [step, scene] = [place.step + direction, place.scene + direction];
  if (step >= 0 && step < stepsAt(place.scene).length) return { ...place, step };
  if (scene < 0 || scene > lastScene()) return null;
  return { ...place, scene, step: direction > 0 ? 0 : stepsAt(scene).length - 1 };
}

function go(next, byTimer = false) {
  if (!next) return;
  draw(next);
  keeper.move(place, byTimer);
}

function runsByItself() {
  return Boolean(stepsAt(place.scene)[place.step].time);
}

// Stepping through a race pauses it. Stepping on from a scene that waited for a key lets the show run.
function stepBy(direction) {
  const next = neighbour(direction);
  go(next && { ...next, paused: direction < 0 || runsByItself() });
}

function playOrPause() {
  if (runsByItself()) go({ ...place, paused: !place.paused });
  else stepBy(1);
}

// To the end of this scene, and from there to the next.
function skip() {
  const step = stepsAt(place.scene).length - 1;
  go(place.step < step ? { ...place, step } : neighbour(1));
}

function chooseRound() {
  roundsMenu(show.scenes, place, (scene, step) => go({ scene, step, paused: true }));
}

function chooseTeams() {
  teamsMenu(finalists(), chosenTeams, redraw);
}

function fullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// A presenter's remote control sends Page Down and Page Up.
const KEYS = {
  " ": playOrPause,
  enter: playOrPause,
  pagedown: playOrPause,
  arrowright: () => stepBy(1),
  arrowleft: () => stepBy(-1),
  pageup: () => stepBy(-1),
  n: skip,
  home: () => go(START),
  f: fullScreen,
  c: chooseRound,
  t: chooseTeams,
};

window.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  const action = KEYS[event.key.toLowerCase()];
  const pressesButton = event.target.matches("button") && ["Enter", " "].includes(event.key);
  if (!action || !place || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});
// Names and pegs are fitted to the page's width. A phone's height changes as it scrolls.
let width = innerWidth;
window.addEventListener("resize", () => {
  if (width !== innerWidth) redraw();
  width = innerWidth;
});
// A button that is clicked does not take the focus, so that Space keeps its meaning.
window.addEventListener("mousedown", (event) => event.preventDefault());
