// A board on which a person guesses. The guess is typed here, and the kernel hears of it on Enter.

function row(view, index, draft) {
  const played = view.rows[index];
  const isCurrent = view.state === "playing" && index === view.rows.length;
  const pieces = slots(view, played?.guess ?? (isCurrent ? draft : ""), played?.marks, isCurrent);
  const classes = `row ${played ? "played" : isCurrent ? "current" : ""}`;
  if (view.kind === "lingo") return make("div", classes, pieces);
  const reply = keyPegs(view.length, played && [played.red, played.white]);
  return make("div", classes, make("span", "number", index + 1), pieces, reply);
}

function shield(view) {
  if (view.secret) return [make("span", "caption", "Secret"), slots(view, view.secret)];
  if (view.kind === "lingo") return [];
  const covered = range(view.length).map(() => make("span", "peg covered", "?"));
  return [make("span", "caption", "Secret"), labelled(make("span", "slots", covered), "hidden")];
}

function keypad(view, press) {
  const enter = key("enter", "Enter", "Enter", () => press("Enter"));
  const erase = key("erase", "Delete", "⌫", () => press("Backspace"));
  if (view.kind !== "lingo") {
    const pegs = make("div", "peg-keys", pegKeys(view.pegs, press));
    pegs.style.setProperty("--across", Math.min(6, Math.ceil(view.pegs.length / 2)));
    return [pegs, make("div", "keys", erase, enter)];
  }
  const letter = (symbol) => {
    const mark = view.known[symbol] ?? "";
    return key(mark, `${symbol} ${mark}`.trim(), symbol.toUpperCase(), () => press(symbol));
  };
  const lines = view.keyboard.map((letters) => [...letters].map(letter));
  return [...lines.slice(0, -1), [erase, ...lines.at(-1), enter]].map((keys) => make("div", "keys", keys));
}

function markLegend() {
  const sample = (mark) => make("i", `sample ${mark}`);
  return legend(
    [sample("exact"), "right place"],
    [sample("misplaced"), "wrong place"],
    [sample("absent"), "no match"],
  );
}

// The latest reply in words, for screen readers.
function spokenReply({ rows }) {
  const last = rows.at(-1);
  if (!last) return "";
  return (
    last.marks?.map((mark, at) => `${last.guess[at]} ${mark}`).join(", ") ??
    `${last.red} red, ${last.white} white`
  );
}

// Shift+Enter leaves the keyboard with the notebook, which takes letters and digits as commands to edit it.
// So if the first thing that someone does is to type, the board takes the focus and the key. To take the focus
// any sooner would make the next Shift+Enter run the board's cell again. Returns a function that stops this.
function catchFirstKey(board, press) {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const stop = () => listening.abort();

  function onKeyDown(event) {
    if (["Shift", "CapsLock"].includes(event.key)) return;
    stop();
    const cell = board.closest(".jp-Cell");
    const isAtBoard = cell && [cell, cell.nextElementSibling].includes(event.target);
    if (!isAtBoard || !/^[\p{L}0-9]$/u.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    board.focus();
    press(event.key);
  }

  window.addEventListener("keydown", onKeyDown, options);
  window.addEventListener("mousedown", stop, options);
  return stop;
}

function render({ model, el }) {
  let view = model.get("view");
  let draft = "";
  let typedAhead = []; // keys that came while the kernel was busy with a guess

  const board = cabinet(model, el, press);
  const secret = make("div", "shield");
  const rows = make("div", "rows");
  const message = labelled(make("div", "message"), "Status", "status");
  const pad = make("div", "keypad");
  const problem = make("div", "problem");
  const heading = view.student ? "What your game printed" : "What a game prints";
  const transcript = labelled(make("pre", "transcript"), heading, "region");
  const again = button("button", "New game", "New game", newGame);
  const explanation = view.kind === "lingo" ? markLegend() : keyPegLegend();
  const call = make("div", "caption", view.student ? `${view.student}(${view.length}).play()` : heading);
  const spoken = make("div", "spoken");
  spoken.setAttribute("aria-live", "polite");
  board.classList.toggle("pb-digits", Boolean(view.digits));
  board.classList.toggle("pb-roomy", view.transcript === null && view.symbols.length <= 10);
  board.style.setProperty("--length", view.length);
  board.append(
    make("div", "top", make("span", "title", view.title), again),
    make(
      "div",
      "table",
      make("div", "tray", view.kind !== "lingo" && secret, rows),
      make(
        "div",
        "controls",
        message,
        view.kind === "lingo" && secret,
        pad,
        explanation,
        problem,
        view.transcript !== null && [call, transcript],
        !view.student && make("div", "rules", view.rules),
      ),
    ),
    spoken,
  );

  function newGame() {
    if (isWaiting(board)) return;
    board.focus({ preventScroll: true });
    ask(model, board, { do: "new" });
  }

  function press(name) {
    if (name.length > 1 && !["Enter", "Backspace", "Escape"].includes(name)) return false;
    if (isWaiting(board)) return typedAhead.push(name);
    if (view.state !== "playing") return true;
    const symbol = [...view.symbols].find((each) => each.toLowerCase() === name.toLowerCase());
    if (name === "Enter") {
      ask(model, board, { do: "guess", text: draft });
    } else if (name.length > 1) {
      setDraft(name === "Backspace" ? draft.slice(0, -1) : "");
    } else if (symbol || view.student) {
      setDraft((draft + (symbol ?? name.toLowerCase())).slice(0, view.length)); // a student's game does its own refusing
    } else {
      say(`“${name}” is not one of the keys ${view.keys}.`, "refused");
    }
    return true;
  }

  function setDraft(text) {
    draft = text;
    rows.children[view.rows.length].replaceWith(row(view, view.rows.length, draft));
    say(`Guess ${view.rows.length + 1} of ${view.limit}`, "playing");
  }

  function say(text, mood) {
    message.textContent = text;
    message.dataset.mood = mood;
  }

  function draw() {
    board.dataset.state = view.state;
    secret.replaceChildren(...(view.kind === "lingo" && view.state === "won" ? [] : shield(view)));
    rows.replaceChildren(...range(view.limit).map((index) => row(view, index, draft)));
    pad.replaceChildren(...keypad(view, press));
    problem.replaceChildren(bugReport(view.bug));
    say(view.message, view.refused && view.state === "playing" ? "refused" : view.state);
    spoken.textContent = spokenReply(view);
    transcript.textContent = view.transcript ?? "";
    transcript.scrollTop = transcript.scrollHeight;
    const latest = rows.children[Math.min(view.rows.length, view.limit - 1)];
    rows.scrollTop = latest.offsetTop + 2 * latest.offsetHeight - rows.clientHeight;
  }

  draw();
  const stopCatching = catchFirstKey(board, press);
  const stopListening = onView(model, board, (next) => {
    view = next;
    if (!view.refused) draft = "";
    draw();
    rows.children[view.rows.length - !view.refused]?.classList.add(view.refused ? "pb-shaken" : "pb-fresh");
    typedAhead.splice(0).forEach(press);
  });
  return () => {
    stopCatching();
    stopListening();
  };
}

export default { render };
