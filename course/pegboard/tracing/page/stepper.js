// The stepper: the code on one side, the variables on the other, and keys and a slider to move through a run.
// It is built from the boards' pieces.js, which comes before it.

const BOARD_ROWS = 6;
const CONSOLE_PIECES = 60;

function readSteps({ steps, calls, variables }) {
  return steps.map(([event, stack, call, ran, line, numbers, value, pieces, turn]) => ({
    ...{ event, call, ran, line, value, pieces, turn },
    calls: calls[stack],
    variables: numbers.map((number) => variables[number]),
  }));
}

// The nearest step in a direction that is not inside a call that this step's line makes.
function stepOver(steps, from, direction) {
  const depth = steps[from].calls.length;
  let at = from + direction;
  while (depth && steps[at + direction] && steps[at].calls.length > depth) at += direction;
  return at;
}

// The step before this one in the same call, against which changes are marked.
function earlierInCall(steps, at) {
  for (let before = at - 1; before >= 0 && steps[before].event !== "gap"; before--) {
    if (steps[before].call === steps[at].call) return steps[before];
  }
  return null;
}

function caption(step, numberOf, hasPlayer) {
  const name = step.calls.at(-1);
  const line = numberOf(step.line);
  if (step.event === "gap") return `${Number(step.value).toLocaleString("en")} steps are left out here.`;
  if (step.event === "return") return `${name} returns ${step.value}`;
  if (step.event === "yield") return `${name} yields ${step.value}`;
  if (step.event === "raise") return `Line ${line} raises ${step.value}`;
  const ran = step.event === "wait" ? line : numberOf(step.ran);
  const [kind, text] = step.pieces.at(-1) ?? [];
  if (kind === "typed") return `Line ${ran} got the input “${text}”`;
  if (kind) return `Line ${ran} printed “${text.trimEnd().split("\n").at(-1)}”`;
  if (step.event === "wait") return `Line ${line} is under way${hasPlayer ? ": it makes a guess" : ""}.`;
  return `${step.ran ? `Line ${ran} has run` : `${name} is called`}. Line ${line} is next.`;
}

function variableRows(step, earlier) {
  const before = new Map(earlier?.variables.map(([name, ...rest]) => [name, rest]));
  const rows = step.variables.map(([name, type, text]) => {
    const [oldType, oldText] = before.get(name) ?? [];
    const isChanged = earlier && (oldType !== type || oldText !== text);
    const note = isChanged && make("small", "was", oldText === undefined ? "new" : `was ${oldText}`);
    const cells = [make("th", "", name), make("td", "value", text, note), make("td", "type", type)];
    return make("tr", isChanged ? "changed" : "", cells);
  });
  if (["return", "yield"].includes(step.event)) {
    const cells = [make("th", "", `${step.event}s`), make("td", "value", step.value), make("td", "type")];
    rows.unshift(make("tr", "changed", cells));
  }
  return rows;
}

function consolePieces(steps, at) {
  const pieces = steps.slice(0, at + 1).flatMap((step, index) => {
    if (step.event === "gap") return [["printed", "\n…\n", false]];
    return step.pieces.map(([kind, text]) => [kind, kind === "typed" ? `${text}\n` : text, index === at]);
  });
  return pieces.slice(-CONSOLE_PIECES).map(([kind, text, isNew]) => make(isNew ? "mark" : "span", kind, text));
}

function boardRows(view, at) {
  const rows = view.rows.filter((row) => row.guessed <= at).slice(-BOARD_ROWS);
  const secret = view.secret && make("div", "shield", slots(view, view.secret), make("span", "caption", "Secret"));
  return [
    secret,
    ...rows.map((row) => {
      const isAnswered = row.answered !== null && row.answered <= at;
      const guess = slots(view, row.guess, isAnswered ? row.marks : undefined);
      const reply = view.kind !== "lingo" && keyPegs(view.length, isAnswered ? [row.red, row.white] : null);
      return make("div", "row", guess, reply);
    }),
  ].filter(Boolean);
}

// Scrolls a pane, and not the notebook, so that one of its parts can be seen.
function reveal(pane, part) {
  const top = part ? part.getBoundingClientRect().top - pane.getBoundingClientRect().top : 0;
  if (top < 0 || top > pane.clientHeight - 40) pane.scrollTop += top - pane.clientHeight / 2;
}

function startStepper(place) {
  const data = JSON.parse(place.querySelector("script").textContent);
  const steps = readSteps(data);
  const numberOf = (line) => data.code.findIndex(([number]) => number === line) + 1;
  let at = data.opensAt;

  const moves = {
    Home: () => 0,
    ArrowLeft: () => at - 1,
    ArrowRight: () => at + 1,
    ArrowUp: () => stepOver(steps, at, -1),
    ArrowDown: () => stepOver(steps, at, 1),
    End: () => steps.length - 1,
    Backspace: () => data.opensAt,
  };
  const press = (name) => name in moves && show(moves[name]());
  const control = (name, label, face) => {
    const node = button("button", label, face, () => press(name));
    node.title = label;
    return node;
  };
  const slider = labelled(make("input", "slider"), "Step", "slider");
  Object.assign(slider, { type: "range", max: steps.length - 1, oninput: () => show(Number(slider.value)) });
  const count = make("span", "caption");
  const said = labelled(make("div", "said"), "This step", "status");
  const lines = data.code.map(([, text], index) => make("div", "code-line", make("i", "", index + 1), text));
  const code = labelled(make("div", "pane code", lines), "Code", "region");
  const calls = make("div", "calls");
  const table = make("table", "variables");
  const variables = labelled(make("div", "pane", calls, table), "Variables", "region");
  const hasConsole = steps.some((step) => step.pieces.length);
  const screen = labelled(make("pre", "screen"), "Printed and typed", "region");
  const board = labelled(make("div", `tray ${data.board?.kind ?? ""}`), "Board", "region");
  board.classList.toggle("pb-digits", data.board?.kind === "mastermind");
  const keys = "→ next step, into a call   ↓ over a call   ← ↑ back   Home, End   Backspace: where it opened";

  const stepper = make(
    "div",
    "board stepper",
    data.notes.map((note) => make("div", "bug", note)),
    make(
      "div",
      "top",
      control("Home", "First step", "First"),
      control("ArrowLeft", "Back one step", "← Back"),
      control("ArrowRight", "Next step, into a call", "Next →"),
      control("ArrowDown", "Next step, over a call", "Over ↓"),
      control("End", "Last step", "Last"),
      slider,
      count,
    ),
    said,
    make("div", "panes", code, variables),
    (hasConsole || data.board) && make("div", "outside", hasConsole && screen, data.board && board),
    make("div", "key-help", keys),
  );

  const mostRows = Math.min(data.board?.rows.length ?? 0, BOARD_ROWS) + Boolean(data.board?.secret);
  stepper.style.setProperty("--rows", mostRows);

  function show(step) {
    at = Math.min(Math.max(step, 0), steps.length - 1);
    const now = steps[at];
    const ran = now.event === "line" ? now.ran : now.line;
    slider.value = at;
    count.textContent = `Step ${at + 1} of ${steps.length}`;
    said.replaceChildren(caption(now, numberOf, data.board?.kind === "player" && data.waits));
    if (at === steps.length - 1) said.append(" ", make("small", "", data.ending));
    data.code.forEach(([number], index) => {
      lines[index].classList.toggle("pb-ran", number > 0 && number === ran);
      lines[index].classList.toggle("pb-next-line", now.event === "line" && number === now.line);
      lines[index].classList.toggle("pb-loop", data.loop.includes(number));
    });
    calls.textContent = now.calls.join(" › ");
    table.replaceChildren(...variableRows(now, earlierInCall(steps, at)));
    screen.replaceChildren(...consolePieces(steps, at));
    screen.scrollTop = screen.scrollHeight;
    if (data.board) board.replaceChildren(...boardRows(data.board, at));
    reveal(code, code.querySelector(".pb-ran") ?? code.querySelector(".pb-next-line"));
    reveal(variables, table.querySelector(".pb-changed"));
    return true;
  }

  takeKeys(labelled(stepper, "Stepper", "group"), press);
  place.querySelector("pre").replaceWith(stepper);
  place.closest("details")?.addEventListener("toggle", (event) => {
    show(at); // a pane can be scrolled only once it is in sight
    if (!event.target.open) return;
    stepper.focus({ preventScroll: true });
    stepper.scrollIntoView({ block: "nearest" });
  });
  show(at);
}

for (const text of document.querySelectorAll(".pb-stepper-place:has(> script) > pre")) {
  startStepper(text.parentElement);
}
