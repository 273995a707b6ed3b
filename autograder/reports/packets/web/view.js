// Draws the lists on the left and the work in the middle.

const byId = (id) => document.getElementById(id);
const SHORT_STATEMENT = 700; // characters. A longer question starts out folded.

// What the page is showing.
const here = { question: null, student: null, showsAll: false, isEditing: false };

// Text among the children is never read as HTML.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Only for HTML that the kit has cleaned. Its links lose their targets, so nothing leads off the page.
function rendered(html, className = "rendered") {
  const made = element("div", { className, innerHTML: html });
  for (const link of made.querySelectorAll("a[href]")) {
    link.title = link.getAttribute("href");
    link.removeAttribute("href");
  }
  made.querySelectorAll("pre.code").forEach(splitIntoLines);
  return made;
}

// So that each line has a number, and a long one wraps with an indent. Pygments ends its tags on each line.
function splitIntoLines(code) {
  const lines = code.innerHTML.trimEnd().split("\n");
  code.innerHTML = lines.map((line) => `<span class="line">${line}\n</span>`).join("");
}

function say(text) {
  byId("message").textContent = text;
}

function nameOf(student) {
  const isHidden = student.name === null || store.get("hide names", false);
  return isHidden ? `Hand-in ${packet.students.indexOf(student) + 1}` : student.name;
}

function goTo(question, student) {
  if (question !== here.question) drawQuestion(question);
  Object.assign(here, { question, student, isEditing: false });
  store.set(`place/${packet.stem}`, [question.name, student.key]);
  byId("adding").hidden = true;
  say("");
  drawWork();
  drawMark();
  byId("students").querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
  byId("work").focus();
}

// To the first answer that has no points.
function goToQuestion(question) {
  const students = studentsFor(question);
  goTo(question, students.find((each) => standingPoints(question, each) === null) ?? students[0]);
}

function listEntry(name, value, isCurrent, isDone, onclick) {
  const parts = [element("span", { title: name }, name), element("b", {}, value)];
  const button = element("button", { onclick, tabIndex: -1, className: isDone ? "done" : "" }, ...parts);
  button.setAttribute("aria-current", isCurrent);
  return element("li", {}, button);
}

function drawProgress() {
  let done = 0;
  let total = 0;
  const questions = packet.questions.map((question) => {
    const students = studentsFor(question);
    const marked = students.filter((student) => standingPoints(question, student) !== null).length;
    done += marked;
    total += students.length;
    const [count, isDone] = [`${marked}/${students.length}`, marked === students.length];
    return listEntry(question.title, count, question === here.question, isDone, () => goToQuestion(question));
  });
  const students = studentsFor(here.question).map((student) => {
    const points = standingPoints(here.question, student);
    const open = () => goTo(here.question, student);
    return listEntry(nameOf(student), `${points ?? "–"}`, student === here.student, points !== null, open);
  });
  byId("questions").replaceChildren(...questions);
  byId("students").replaceChildren(...students);
  Object.assign(byId("progress"), { max: total, value: done });
  byId("count").textContent = `${done} of ${total} marked`;
  const unsaved = unsavedCount();
  byId("unsaved").textContent = unsaved ? `${unsaved} not in the file yet` : "";
  byId("not-stored").hidden = !store.inMemory.size;
  byId("hide")?.firstChild.replaceChildren(store.get("hide names", false) ? "Show names" : "Hide names");
}

function drawQuestion(question) {
  for (const name of ["statement", "model"]) {
    byId(name).hidden = !question[name];
    byId(name).lastChild.replaceWith(rendered(question[name]));
  }
  byId("statement").open = byId("statement").lastChild.textContent.length < SHORT_STATEMENT;
}

function drawWork() {
  const { question, student, showsAll } = here;
  const students = studentsFor(question);
  const notebook = student.notebooks[question.notebook];
  byId("who").textContent = nameOf(student);
  byId("where").textContent = `${question.title} · ${students.indexOf(student) + 1} of ${students.length}`;
  byId("team").textContent = student.size ? `Team of ${student.size}` : "";
  byId("whole").firstChild.textContent = showsAll ? "Only the answer" : "Whole hand-in";
  drawAutomatic(notebook.automatic);
  const wanted = notebook.shown[question.name].map((place) => notebook.blocks[place]);
  const drawn = new Map();
  const draw = (block) => drawn.set(block, drawBlock(block)).get(block);
  if (showsAll) {
    const whole = Object.entries(student.notebooks).flatMap(([name, each]) => [
      element("h3", {}, `${name}.ipynb`),
      ...each.blocks.map(draw),
    ]);
    byId("answer").replaceChildren(...whole);
  } else if (wanted.length) {
    byId("answer").replaceChildren(...wanted.map(draw));
  } else {
    const advice = "Nothing was written here. Press W to look through the whole hand-in.";
    byId("answer").replaceChildren(element("p", { className: "empty" }, advice));
  }
  byId("answer").querySelectorAll("table").forEach(continueBelow);
  byId("work").scrollTop = 0;
  if (showsAll) drawn.get(wanted[0])?.scrollIntoView({ block: "start" });
}

// The columns that don't fit go into a table below, which repeats the columns that name the rows.
function continueBelow(table) {
  if (!table.rows.length || table.querySelector("[colspan], [rowspan], table")) return;
  const cells = [...table.rows[table.rows.length - 1].cells];
  const edge = table.closest(".rendered").getBoundingClientRect().right;
  const naming = cells.findIndex((cell) => cell.matches("td")) + 1;
  const fitting = cells.findIndex((cell) => cell.getBoundingClientRect().right > edge);
  if (fitting <= naming) return;
  const rest = table.cloneNode(true);
  for (const row of table.rows) [...row.cells].slice(fitting).forEach((cell) => cell.remove());
  for (const row of rest.rows) [...row.cells].slice(naming, fitting).forEach((cell) => cell.remove());
  table.after(rest);
  continueBelow(rest);
}

function drawBlock([label, source, ...outputs]) {
  const block = element("section", { className: label ? "block own" : "block" });
  block.classList.toggle("added", label.startsWith("Added")); // a run of these has one label
  if (label) block.append(element("p", { className: "label" }, label));
  const shown = outputs.map((number) => rendered(packet.fragments[number], "rendered output"));
  const pictures = shown.filter((output) => output.querySelector("img")); // a plot comes before its code
  block.append(...pictures, rendered(packet.fragments[source]), ...shown.filter((each) => !pictures.includes(each)));
  return block;
}

function drawAutomatic({ parts, failures, notes }) {
  const total = (column) => rounded(parts.reduce((sum, part) => sum + part[column], 0));
  const chips = parts
    .filter(([, points, outOf]) => points < outOf)
    .map(([title, points, outOf]) => element("span", { className: "chip" }, `${title} ${rounded(points)}/${outOf}`));
  if (notes.length) chips.push(element("span", { className: "chip note" }, "Repaired"));
  const score = element("b", { className: total(1) < total(2) ? "lost" : "full" }, `${total(1)} of ${total(2)}`);
  const headline = parts.length ? ["Automatic result: ", score, " "] : ["Notes from the autograder "];
  const details = byId("automatic");
  details.hidden = !parts.length && !notes.length;
  details.firstChild.replaceChildren(...headline, element("kbd", { ariaHidden: true }, "R"), " ", ...chips);
  details.lastChild.replaceChildren(
    element("p", {}, parts.map(([title, points, outOf]) => `${title} ${rounded(points)}/${outOf}`).join(" · ")),
    ...notes.map((note) => element("p", {}, note)),
    ...failures.flatMap(([labels, message]) => [
      ...labels.map((label) => element("p", { className: "lost" }, `Failed: ${label}`)),
      element("pre", {}, message),
    ]),
  );
}
