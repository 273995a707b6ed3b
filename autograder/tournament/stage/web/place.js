// Where the show has got to: { scene, step, paused }. A keeper remembers that, and shares it between screens.
// Each keeper gives `move(place, byTimer)`, and calls back when the place or the show has changed elsewhere.

const START = { scene: 0, step: 0, paused: false };
const POLL = 200; // milliseconds between questions to the server
const FORGET_AFTER = 3600 * 1000; // milliseconds, so that a file opened another day starts from the beginning
const REREAD = 3000; // milliseconds between reloads of a file whose games are still being played

function isSamePlace(one, other) {
  return ["scene", "step", "paused"].every((part) => one[part] === other[part]);
}

function showIn(page) {
  return JSON.parse(page.getElementById("show").textContent);
}

// For the stage that a notebook or the command serves.
function serverKeeper({ onPlace, onShow, onContact }) {
  let [serial, version, unsent, unheard] = [null, null, 0, null];
  let queue = Promise.resolve();

  async function exchange(move) {
    try {
      const request = move ? { method: "POST", body: JSON.stringify({ ...move, serial: serial ?? -1 }) } : {};
      const state = await (await fetch("place", request)).json();
      if (state.version !== version) {
        onShow(showIn(new DOMParser().parseFromString(await (await fetch(".")).text(), "text/html")));
        version = state.version;
      }
      if (move) unsent -= 1;
      if (!unsent) onPlace(state.place);
      // A move that is still queued was made without knowing of another screen's, so it keeps the old serial.
      if (!unsent || (move && isSamePlace(move, state.place))) serial = state.place.serial;
      unheard = null;
      onContact(true);
    } catch {
      // The show goes on with the games that it has, and tells the server its place when that is back.
      if (move) [unsent, unheard] = [unsent - 1, { ...move, by_timer: false }];
      onContact(false);
    }
  }

  function send(move) {
    if (move) unsent += 1;
    queue = queue.then(() => exchange(move));
    return queue;
  }

  async function poll() {
    await queue;
    await send(unsent ? null : unheard);
    setTimeout(poll, POLL);
  }

  poll();
  return { move: (place, byTimer) => send({ ...place, by_timer: byTimer }), wait() {} };
}

// For the file on its own. Windows of one browser share its storage.
function browserKeeper({ onPlace }) {
  const key = `pegboard stage ${document.body.dataset.key}`;
  let storage = null;
  try {
    storage = window.localStorage;
  } catch {
    // A sandboxed page, such as an LMS's preview, has none. The show works, and forgets its place.
  }

  function recall() {
    const saved = JSON.parse(storage?.getItem(key) ?? "null");
    onPlace(saved && Date.now() - saved.time < FORGET_AFTER ? saved.place : START);
  }

  window.addEventListener("storage", (event) => event.key === key && recall());
  // A rehearsal ends on the podium. Only a reload comes back to that.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const kept = JSON.parse(storage?.getItem(key) ?? "null");
  if (!isReload && showIn(document).scenes[kept?.place.scene]?.kind === "podium") storage.removeItem(key);
  queueMicrotask(recall);
  return {
    move: (place) => storage?.setItem(key, JSON.stringify({ place, time: Date.now() })),
    wait: () => storage && setTimeout(() => location.reload(), REREAD),
  };
}
