// Draws the panel on the right, and handles its fields.

const currentMark = () => markOf(here.question, here.student);

function change(changes) {
  changeMark(here.question, here.student, changes);
  say("");
  drawMark();
}

function drawMark() {
  const { question, isEditing } = here;
  const mark = currentMark();
  const marks = studentsFor(question).map((each) => markOf(question, each));
  const rows = itemsOf(question).map((item, place) => {
    const uses = marks.filter((each) => each.chosen.includes(item.id)).length;
    return isEditing ? editableItem(item, uses) : choosableItem(item, place, uses, mark);
  });
  byId("items").replaceChildren(...rows);
  byId("edit").firstChild.textContent = isEditing ? "Done" : "Edit";
  byId("comment").value = mark.comment;
  byId("marker").value = store.get(`marker/${packet.stem}`, "");
  drawTotal();
}

// What changes while the marker types in a field. The field itself is left alone.
function drawTotal() {
  const { question } = here;
  const mark = currentMark();
  const [points, raw] = [pointsOf(question, mark), rawPointsOf(question, mark)];
  if (document.activeElement !== byId("points")) byId("points").value = points ?? "";
  byId("out-of").textContent = `of ${question.outOf}`;
  const isAdjusted = mark.adjustment && chosenItems(question, mark).length;
  const adjusted = isAdjusted ? `adjusted by ${signed(mark.adjustment)}` : "";
  byId("adjusted").textContent = raw === points ? adjusted : `the items add up to ${raw}`;
  const comment = commentOf(question, mark);
  byId("preview").hidden = comment === mark.comment.trim();
  byId("preview").lastChild.textContent = comment;
  byId("undo").disabled = !steps.done.length;
  drawEarlierMark(points, comment);
  drawProgress();
}

// The mark that the answer had when the packet was made. One for this version is in the panel already.
function drawEarlierMark(pointsNow, commentNow) {
  const { points, comment, outdated, marker } = here.student.answers[here.question.name].before;
  const box = byId("before");
  box.hidden = points === null && !comment;
  const given = `${points === null ? "a comment" : `${points} of ${here.question.outOf}`}${marker ? ` by ${marker}` : ""}`;
  box.querySelector("p").textContent = `${outdated ? "Another version of this work was" : "Already"} given ${given}.`;
  box.querySelector("blockquote").textContent = outdated && comment !== commentNow ? comment : "";
  box.querySelector("button").hidden = points === pointsNow && comment === commentNow;
}

function choosableItem(item, place, uses, mark) {
  const given = chosenItems(here.question, mark).find((each) => each.id === item.id)?.points;
  const text = element("div", { className: "text" }, item.nameHtml ? rendered(item.nameHtml) : item.name);
  const button = element(
    "button",
    { className: item.points < 0 ? "item deduction" : "item", onclick: () => toggle(place) },
    element("kbd", { ariaHidden: true }, place < 9 ? `${place + 1}` : "·"),
    text,
    element("b", {}, signed(given ?? item.points), element("small", { title: "Hand-ins that have it" }, `${uses}×`)),
  );
  if (item.detailsHtml) button.append(rendered(item.detailsHtml, "rendered details"));
  button.setAttribute("aria-pressed", given !== undefined);
  const levels = (item.levels ?? []).map((level) => {
    const choose = () => change(withItemAt(here.question, currentMark(), item, level === given ? undefined : level));
    const made = element("button", { onclick: choose, tabIndex: -1, ariaLabel: `${level} for ${item.name}` }, `${level}`);
    made.setAttribute("aria-pressed", level === given);
    return made;
  });
  return element("li", {}, button, levels.length ? element("div", { className: "levels" }, ...levels) : "");
}

function toggle(place) {
  const item = itemsOf(here.question)[place];
  if (!item) return;
  const hadFocus = byId("items").contains(document.activeElement);
  change(toggled(here.question, currentMark(), item));
  if (hadFocus) byId("items").children[place].firstChild.focus();
}

function editableItem(item, uses) {
  const { question } = here;
  const name = element("input", { value: item.name, ariaLabel: "The item", disabled: item.isCriterion });
  const points = element("input", { value: item.points, ariaLabel: `Points for ${item.name}`, inputMode: "decimal" });
  points.disabled = item.levels?.length > 0;
  name.onchange = points.onchange = () => {
    const number = parsePoints(points.value);
    if (number === null || !name.value.trim()) {
      say("An item needs some text, and a number of points. It was not changed.");
      return;
    }
    changeItem(question, item, { name: name.value.trim(), points: number });
    say(`The change applies to ${uses} of this packet's hand-ins.`);
    drawTotal();
  };
  const remove = element("button", { disabled: item.isCriterion, ariaLabel: `Delete ${item.name}` }, "✕");
  remove.onclick = () => {
    if (uses && !confirm(`Take this item away from the ${uses} that have it?`)) return;
    removeItem(question, item);
    drawMark();
  };
  return element("li", { className: "editing" }, name, points, remove);
}

// Returns whether the field held points that can be given, or nothing.
function takeTypedPoints() {
  const { question } = here;
  const [text, mark] = [byId("points").value.trim(), currentMark()];
  const points = parsePoints(text);
  if (text && (points === null || points < 0 || points > question.outOf)) {
    say(`${text} was not taken. Type points from 0 to ${question.outOf}.`);
    return false;
  }
  if (text && points !== pointsOf(question, mark)) {
    changeMark(question, here.student, withPoints(question, mark, points));
  }
  return true;
}

byId("points").onblur = () => {
  takeTypedPoints();
  drawTotal();
};

byId("comment").oninput = (event) => {
  changeMark(here.question, here.student, { comment: event.target.value }, true);
  drawTotal();
};

byId("marker").oninput = (event) => store.set(`marker/${packet.stem}`, event.target.value);

byId("adding").onsubmit = (event) => {
  event.preventDefault();
  const { text, points } = event.target.elements;
  const number = parsePoints(points.value);
  if (number === null || !text.value.trim()) {
    say("An item needs some text, and a number of points, such as -1 or 0.5.");
    return;
  }
  const item = addItem(here.question, text.value.trim(), number);
  event.target.hidden = true;
  byId("work").focus();
  change(withItemAt(here.question, currentMark(), item, item.points));
};
