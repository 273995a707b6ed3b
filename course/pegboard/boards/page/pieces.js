// The pieces that every board is built from. Text only ever enters the page as text, never as HTML.

const SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"; // a colour is typed as one of these
const MOST_KEY_PEGS = 8; // a longer code gets its reply as two numbers

function make(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes
    .split(" ")
    .filter(Boolean)
    .map((name) => `pb-${name}`)
    .join(" ");
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function labelled(node, label, role = "img") {
  node.setAttribute("role", role);
  node.setAttribute("aria-label", label);
  return node;
}

function range(count) {
  return Array.from({ length: Math.max(0, count) }, (_, index) => index);
}

function button(classes, label, face, action) {
  const node = labelled(make("button", classes, face), label, "button");
  node.type = "button";
  node.onclick = action;
  return node;
}

// A key on the screen. Tab passes over it, since the real key does the same.
function key(classes, label, face, action) {
  const node = button(`key ${classes}`, label, face, action);
  node.tabIndex = -1;
  return node;
}

function peg(color, pegs) {
  const node = make("span", "peg", pegs[color].face ?? String(color));
  node.style.setProperty("--paint", pegs[color].paint);
  node.style.color = pegs[color].ink;
  return labelled(node, pegs[color].name);
}

function hole(isNext) {
  return make("span", isNext ? "hole next" : "hole");
}

function tile(letter, mark = "") {
  const node = make("span", `tile ${mark}`, letter.toUpperCase());
  return letter ? labelled(node, `${letter} ${mark}`.trim()) : node;
}

// The slots of one row, filled as far as the text goes.
function slots(view, text, marks, isCurrent) {
  const pieces = range(view.length).map((place) => {
    const symbol = text[place] ?? "";
    const isNext = isCurrent && place === text.length;
    if (view.kind === "lingo") return tile(symbol, marks?.[place] ?? (isNext ? "next" : ""));
    if (symbol === "") return hole(isNext);
    const color = view.symbols.indexOf(symbol);
    return color < 0 ? make("span", "peg stray", symbol) : peg(color, view.pegs);
  });
  return make("span", "slots", pieces);
}

function pegKeys(pegs, press) {
  return pegs.map(({ face }, color) => {
    const hint = !face && color > 9 && make("small", "hint", SYMBOLS[color].toUpperCase());
    return key("peg-key", pegs[color].name, [peg(color, pegs), hint], () => press(face ?? SYMBOLS[color]));
  });
}

// Red key pegs are diamonds and white ones are round, so that shape says what colour says.
function keyPegs(length, reply) {
  const [red, white] = reply ?? [0, 0];
  let node;
  if (length <= MOST_KEY_PEGS && red >= 0 && white >= 0 && red + white <= length) {
    const kind = (index) => (index < red ? "red" : index < red + white ? "white" : "none");
    node = make(
      "span",
      "key-pegs",
      range(length).map((index) => make("i", kind(index))),
    );
    node.style.setProperty("--across", Math.ceil(length / 2));
  } else {
    const counts = [make("i", "red"), make("b", "", red), make("i", "white"), make("b", "", white)];
    node = make("span", "key-counts", reply && counts);
  }
  node.title = reply ? `${red} red, ${white} white` : "";
  return reply ? labelled(node, node.title) : node;
}

function legend(...entries) {
  return make(
    "div",
    "legend",
    entries.map(([sample, text]) => make("span", "", sample, text)),
  );
}

function keyPegLegend() {
  return legend([make("i", "red"), "right place"], [make("i", "white"), "wrong place"]);
}

function bugReport(text) {
  return text && labelled(make("div", "bug", text), "Problem", "alert");
}

// Gives a board the keyboard while it has the focus. `onKey` says if it used a key.
function takeKeys(board, onKey) {
  board.tabIndex = 0;

  function onKeyDown(event) {
    const { key, target } = event;
    const typesText = key.length === 1 && event.getModifierState("AltGraph");
    if ((event.ctrlKey || event.metaKey || event.altKey) && !typesText) return;
    if (!board.contains(target) || key === "Tab" || (key === "Enter" && event.shiftKey)) return;
    event.stopPropagation();
    const pressesButton = target.matches("button") && ["Enter", " "].includes(key);
    const editsField = target.matches("input") && !["Enter", "Escape"].includes(key);
    if (!pressesButton && !editsField && onKey(key)) event.preventDefault();
  }

  // The window hears of a key before the notebook does, which would take "dd" as an order to delete the cell.
  board.addEventListener("focusin", () => window.addEventListener("keydown", onKeyDown, true));
  board.addEventListener("focusout", () => window.removeEventListener("keydown", onKeyDown, true));
  board.addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault(); // the board keeps the focus, so that Enter does not press the button again
    board.focus({ preventScroll: true });
  });
}

// The outside of a board.
function cabinet(model, el, onKey) {
  const { kind, title } = model.get("view");
  const board = labelled(make("div", `board ${kind}`), `${title} board`, "group");
  takeKeys(board, onKey);
  el.append(board);
  if (!document.querySelector(".jp-OutputArea")) model.send({ do: "drop-picture" });
  return board;
}

// Ask the kernel for something. It always answers with a new view.
function ask(model, board, request) {
  board.setAttribute("aria-busy", "true");
  model.send(request);
}

function isWaiting(board) {
  return board.hasAttribute("aria-busy");
}

function onView(model, board, listener) {
  const answered = () => {
    board.removeAttribute("aria-busy");
    listener(model.get("view"));
  };
  model.on("change:view", answered);
  return () => model.off("change:view", answered);
}
