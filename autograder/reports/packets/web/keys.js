// What each key does, and the packet's start. A button with `data-key` does what that key does.

const STEP = 0.5; // points

// Every answer, one question at a time.
const ANSWERS = packet.questions.flatMap((question) => studentsFor(question).map((each) => [question, each]));

const placeNow = () => ANSWERS.findIndex(([question, each]) => question === here.question && each === here.student);

function step(by) {
  const answer = ANSWERS[placeNow() + by];
  const { question } = here;
  if (answer) goTo(...answer);
  else if (by > 0) goToUnmarked();
  if (here.question !== question) say(`Now on another question: ${here.question.title}`);
}

function goToUnmarked() {
  const next = placeNow() + 1;
  const inTurn = [...ANSWERS.slice(next), ...ANSWERS.slice(0, next)];
  const unmarked = inTurn.filter((answer) => standingPoints(...answer) === null);
  if (unmarked.length) {
    goTo(...unmarked[0]);
    say(`This answer has no mark yet. Left to mark: ${unmarked.length}`);
  } else {
    say("Every answer is marked. Press S to save the file, and send it to the instructor.");
  }
}

function stepQuestion(by) {
  const question = packet.questions[packet.questions.indexOf(here.question) + by];
  if (question) goToQuestion(question);
}

// An answer with no points yet goes down from full marks, and up from zero.
function adjust(by) {
  const { question } = here;
  if (by < 0 && pointsOf(question, currentMark()) === null) change(onlyItems(criteriaIds(question)));
  const points = (pointsOf(question, currentMark()) ?? 0) + by;
  change(withPoints(question, currentMark(), Math.min(Math.max(points, 0), question.outOf)));
}

function useEarlierMark() {
  if (byId("before").hidden) return;
  addEarlierItems(here.question, here.student);
  replaceMark(earlierMark(here.question, here.student));
}

// One key can replace a whole mark, and is easily pressed by a marker who meant to type a comment.
function replaceMark(changes) {
  const points = pointsOf(here.question, currentMark());
  change(changes);
  if (points !== null) say(`The mark was ${points}. Ctrl+Z brings it back.`);
}

function reverse(from, to, word) {
  const step = reverseStep(from, to);
  if (step) goTo(step.question, step.student);
  say(step ? `${word}. The mark is now ${pointsOf(step.question, currentMark()) ?? "not given"}.` : `Nothing can be ${word.toLowerCase()}.`);
}

function startAdding() {
  const form = byId("adding");
  form.hidden = false;
  form.elements.text.value = "";
  form.elements.points.value = "-1";
  form.elements.text.focus();
}

function toggleEditing() {
  here.isEditing = !here.isEditing;
  drawMark();
  if (here.isEditing) byId("items").querySelector("input:enabled")?.select();
}

function toggleNames() {
  store.set("hide names", !store.get("hide names", false));
  drawWork();
  drawProgress();
}

function toggleWhole() {
  here.showsAll = !here.showsAll;
  drawWork();
}

function unfold(id) {
  byId(id).open = !byId(id).open;
  if (byId(id).open) byId(id).firstChild.scrollIntoView({ block: "nearest" });
}

function save() {
  const name = saveFile();
  const left = ANSWERS.filter((answer) => standingPoints(...answer) === null).length;
  const advice = left ? `Left to mark: ${left}` : "Send it to the instructor.";
  say(name ? `${name} is in your downloads. ${advice}` : "There are no marks to save yet.");
  drawProgress();
}

const ACTIONS = {
  j: () => step(1),
  enter: () => step(1),
  arrowright: () => step(1),
  k: () => step(-1),
  arrowleft: () => step(-1),
  n: goToUnmarked,
  "[": () => stepQuestion(-1),
  "]": () => stepQuestion(1),
  f: () => replaceMark(onlyItems(criteriaIds(here.question))),
  0: () => replaceMark(onlyItems([], 0)),
  x: () => replaceMark(onlyItems([])),
  "ctrl+z": () => reverse(steps.done, steps.undone, "Undone"),
  "ctrl+y": () => reverse(steps.undone, steps.done, "Redone"),
  "-": () => adjust(-STEP),
  "+": () => adjust(STEP),
  "=": () => adjust(STEP),
  u: useEarlierMark,
  p: () => byId("points").select(),
  c: () => byId("comment").focus(),
  a: startAdding,
  e: toggleEditing,
  h: toggleNames,
  w: toggleWhole,
  q: () => unfold("statement"),
  m: () => unfold("model"),
  r: () => unfold("automatic"),
  s: save,
  "?": () => byId("keys").showModal(),
};
for (let place = 0; place < 9; place++) ACTIONS[place + 1] = () => toggle(place);

// In a field, keys type. Esc and Enter finish with the field.
function keyInField(event) {
  const field = event.target;
  const isEnter = event.key === "Enter" && !event.isComposing;
  const isCommentDone = isEnter && (event.ctrlKey || event.metaKey);
  if (isEnter && (field.form || (field.id === "comment" && !isCommentDone))) return;
  if (!isEnter && event.key !== "Escape") return;
  event.preventDefault();
  if (isEnter && field.id === "points" && !takeTypedPoints()) return;
  byId("work").focus();
  byId("adding").hidden = true;
  here.isEditing = false;
  drawMark();
  if (isEnter && ["points", "comment"].includes(field.id)) step(1);
}

document.addEventListener("keydown", (event) => {
  if (byId("keys").open) return;
  const key = event.key.toLowerCase();
  if (key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault(); // the browser would save the page, which holds no marks
    byId("work").focus();
    save();
    return;
  }
  if (event.target.matches("input, textarea")) return keyInField(event);
  if ((key === "z" || key === "y") && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return ACTIONS[key === "z" && !event.shiftKey ? "ctrl+z" : "ctrl+y"]();
  }
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key));
  const pressesButton = key === "enter" && event.target.matches("button, summary");
  if (isShortcut || pressesButton || !Object.hasOwn(ACTIONS, key)) return;
  event.preventDefault();
  ACTIONS[key]();
});

// After a click the keys must work as before, and Enter must not press that button again.
document.addEventListener("click", (event) => {
  const wasClicked = event.detail > 0 && event.composedPath().some((each) => each.matches?.("button, summary"));
  if (wasClicked) byId("work").focus({ preventScroll: true });
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key) ACTIONS[key]();
});

window.addEventListener("storage", drawMark); // another tab has changed a mark
window.addEventListener("beforeunload", (event) => {
  if (store.inMemory.size && unsavedCount()) event.preventDefault();
});

for (const answer of ANSWERS) if (!keptMark(...answer)) addEarlierItems(...answer);
steps.done = [];

const [lastQuestion, lastStudent] = store.get(`place/${packet.stem}`, []);
const lastPlace = ANSWERS.find(([question, each]) => question.name === lastQuestion && each.key === lastStudent);
goTo(...(lastPlace ?? ANSWERS[0]));
if (!lastPlace) say("Choose items with the number keys, and go on with Enter.");
