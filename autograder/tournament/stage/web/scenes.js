// Each kind of scene gives its steps, and a view that shows any of them. A step with no time waits for a key.

const TITLE_TIME = 4500; // milliseconds
const PODIUM = [2, 1, 3]; // from left to right

const SCENES = {
  finalists: { steps: (_, finalists) => range(finalists.length + 1).map((named) => ({ named })), view: finalistsView },
  round: { steps: () => [{ time: TITLE_TIME }], view: roundView },
  races: { steps: stepsOfRaces, view: racesView },
  overall: { steps: () => [{}], view: overallView },
  podium: { steps: stepsOfPodium, view: podiumView },
  waiting: { steps: () => [{}], view: waitingView },
};

function figure(number) {
  return number.toLocaleString("en");
}

// A finalist has the same letter and colour in every scene.
function badgeOf(finalist) {
  const badge = make("span", "peg badge", finalist.letter);
  badge.style.setProperty("--paint", finalist.paint);
  badge.style.color = finalist.ink;
  return badge;
}

function nameplate(finalist) {
  return make("div", "nameplate", badgeOf(finalist), make("div", "name", make("span", "", finalist.name)));
}

// A long name shrinks until it fits, down to the size that its scene allows. What is left over is cut.
function fitNames(scene) {
  for (const name of scene.querySelectorAll(".pb-name")) {
    const text = name.firstChild;
    const least = parseFloat(getComputedStyle(name).getPropertyValue("--least"));
    const overflows = () => text.offsetHeight > name.clientHeight || text.scrollWidth > name.clientWidth;
    let size = parseFloat(getComputedStyle(name).getPropertyValue("--most"));
    text.style.fontSize = `${size}rem`;
    while (size > least && overflows()) {
      size = Math.max(size * 0.94, least);
      text.style.fontSize = `${size}rem`;
    }
    const lines = Math.floor(name.clientHeight / parseFloat(getComputedStyle(text).lineHeight));
    text.style.webkitLineClamp = Math.max(lines, 1);
    text.classList.add("pb-cut");
  }
}

function finalistsView(_, finalists, title) {
  const cards = finalists.map((finalist) => make("div", "card", nameplate(finalist), make("span", "peg covered", "?")));
  const grid = make("div", "cards", cards);
  const across = finalists.length <= 3 ? 1 : 2;
  grid.style.setProperty("--across", across);
  grid.style.setProperty("--down", Math.ceil(finalists.length / across));
  function show({ named }) {
    cards.forEach((card, index) => {
      card.dataset.state = index >= named ? "hidden" : index === named - 1 ? "new" : "named";
    });
  }
  return { node: make("div", "page", make("h1", "", `${title}: the finalists`), grid), show };
}

function roundView(scene) {
  const rules = scene.rules.map((rule) => make("p", "", rule));
  return { node: make("div", "title-card", make("h1", "", scene.title), rules), show() {} };
}

function waitingView({ title, playing, stopped }, finalists) {
  const count = `${playing.length} of ${finalists.length} finalists still to finish`;
  const words = stopped ? "The games have been stopped. Start the stage again to go on." : `Being played now: ${count}`;
  const dots = !stopped && make("div", "thinking", range(4).map(() => make("span", "peg covered", "?")));
  return { node: make("div", "title-card", make("h1", "", title), make("p", "", words), dots), show() {} };
}

function overallView(scene, finalists) {
  const cells = (values) => values.map((value) => make("span", "cell", value));
  const rows = scene.places.map(({ finalist, rank, ranks }) => {
    const kind = rank === 1 ? "place leader" : "place";
    return make("div", kind, make("span", "rank", rank), nameplate(finalists[finalist]), cells(ranks));
  });
  const captions = make("div", "captions", cells(scene.challenges));
  const heading = make("h1", "", "So far, by the sum of the ranks");
  return { node: make("div", "page overall", heading, captions, make("div", "places", rows)), show() {} };
}

// The steps are filled from the lowest to the highest. Ties share a step, so a step may stay away.
function stepsOfPodium(scene) {
  const taken = [3, 2, 1].filter((rank) => scene.places.some((place) => place.rank === rank));
  return [Infinity, ...taken].map((from) => ({ from }));
}

function podiumView(scene, finalists) {
  const plates = (places) => places.map((place) => nameplate(finalists[place.finalist]));
  const columns = PODIUM.flatMap((rank) => {
    const places = scene.places.filter((place) => place.rank === rank);
    const node = make("div", `column rank-${rank}`, make("div", "winners", plates(places)), make("div", "block", rank));
    node.style.setProperty("--rank", rank);
    node.style.setProperty("--across", Math.ceil(places.length / 3));
    return places.length ? [{ rank, node }] : [];
  });
  const rest = scene.places.filter((place) => place.rank > 3);
  const others = make("div", "others", rest.map((place) => make("div", "other", make("span", "rank", place.rank), plates([place]))));
  others.style.setProperty("--across", rest.length === 4 ? 2 : Math.min(rest.length, 3));
  const steps = make("div", "steps", columns.map((column) => column.node));
  const node = make("div", "page podium", make("h1", "", "The podium"), steps, rest.length > 0 && others, confetti(finalists));
  function show({ from }) {
    for (const column of columns) column.node.dataset.state = column.rank >= from ? "named" : "hidden";
    others.dataset.state = from < Infinity ? "named" : "hidden";
    node.classList.toggle("pb-won", from === 1);
  }
  return { node, show };
}

function confetti(finalists) {
  const pieces = range(40).map((index) => {
    const piece = make("i", "");
    piece.style.background = finalists[index % finalists.length].paint;
    piece.style.left = `${(index * 61.8) % 99}%`;
    piece.style.animationDelay = `${(index * 0.37) % 3}s`;
    return piece;
  });
  return make("div", "confetti", pieces);
}
