// A round: the finalists' boards side by side on each code in turn, beside the standings.

const GUESS_TIME = 1300; // milliseconds for a guess on a board
const CHART_TIME = 450; // for a step on a chart
const RESULT_TIME = 4000; // for the end of a race that was shown in full
const QUICK_TIME = 1800; // for a race that shows only its end
const MOST_ROWS = 12;
const FEWEST_ROWS = 4;
const ROW_HEIGHT = 1.16; // in pegs

// Each step of a round: which race, how many guesses have been made, and for how long that is shown.
function stepsOfRaces(scene) {
  return scene.races.flatMap((race, number) =>
    race.steps.map((guesses, index) => {
      const isOver = index === race.steps.length - 1;
      const isLong = race.steps.length > 1 || number === scene.races.length - 1;
      const running = scene.onBoards && guesses <= 12 ? GUESS_TIME : CHART_TIME;
      return { number, guesses, isOver, time: !isOver ? running : isLong ? RESULT_TIME : QUICK_TIME };
    }),
  );
}

function racesView(scene, finalists) {
  const lanes = finalists.map((finalist) => finalist.hasBoard && laneOf(finalist));
  const nodes = lanes.filter(Boolean).map((lane) => lane.node);
  // Three across leave room for pegs that can be read.
  const down = Math.min(Math.ceil(nodes.length / 3), 3);
  const grid = make("div", down === 3 ? "lanes crowded" : "lanes", nodes);
  grid.style.setProperty("--across", Math.ceil(nodes.length / down));
  grid.style.setProperty("--down", down);
  const [count, secret] = [make("div", "count"), make("div", "secret")];
  const standings = standingsOf(finalists, scene.challenge);
  const heading = make("header", "", make("h1", "", scene.title), count, secret);
  const node = make("div", "races", heading, grid, standings.node);
  node.style.setProperty("--digit", scene.pegs.length > 10 ? 0.56 : 0.72); // in pegs, so that two digits fit

  function show({ number, guesses, isOver }) {
    const race = scene.races[number];
    count.textContent = `Code ${number + 1} of ${scene.races.length}`;
    secret.replaceChildren(secretOf(race.secret, scene, isOver));
    const best = Math.min(...race.lanes.filter((lane) => lane?.solved).map((lane) => lane.guesses));
    lanes.forEach((lane, index) => lane && lane.show(scene, race, race.lanes[index], guesses, best));
    standings.show(scene.standings[number + Number(isOver)]);
  }
  return { node, show };
}

function secretOf(secret, scene, isOpen) {
  if (scene.onBoards) {
    const pegs = secret.map((color) => (isOpen ? peg(color, scene.pegs) : make("span", "peg covered", "?")));
    return make("span", "slots", pegs);
  }
  const strip = make("span", "code-strip", isOpen ? "" : `${secret.length} hidden pegs`);
  const share = (place) => `${(100 * place) / secret.length}%`;
  const bands = secret.map((color, place) => `${scene.pegs[color].paint} ${share(place)} ${share(place + 1)}`);
  if (isOpen) strip.style.background = `linear-gradient(to right, ${bands})`;
  return strip;
}

function laneOf(finalist) {
  const [picture, result] = [make("div", "picture"), make("div", "result")];
  const node = labelled(make("div", "lane", nameplate(finalist), picture, result), finalist.name, "group");
  node.style.setProperty("--team", finalist.paint);

  function show(scene, race, game, guesses, best) {
    if (!game) {
      picture.replaceChildren();
      [node.dataset.mood, result.textContent] = ["out", "Out"];
      return;
    }
    const made = Math.min(guesses, game.guesses);
    picture.replaceChildren(scene.onBoards ? board(picture, scene, race, game, made) : chart(race, game, guesses));
    if (guesses === 0 || made < game.guesses) {
      [node.dataset.mood, result.textContent] = ["playing", made ? `Guess ${figure(made)}` : "Ready"];
    } else if (game.solved) {
      node.dataset.mood = made === best ? "first" : "solved";
      result.textContent = `${made === best ? "★ " : ""}Solved in ${figure(made)}`;
    } else {
      [node.dataset.mood, result.textContent] = ["lost", game.loss];
    }
  }
  return { node, show };
}

// The latest guesses, with pegs as large as the lane has room for.
function board(room, scene, race, game, made) {
  const length = race.secret.length;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [width, height] = [room.clientWidth / rem, room.clientHeight / rem];
  const replyWidth = length > MOST_KEY_PEGS ? 3.4 : 0.5 * Math.ceil(length / 2) + 0.3; // in pegs
  const size = Math.min(width / (1.08 * length + replyWidth + 0.4), height / FEWEST_ROWS / ROW_HEIGHT, 3);
  const count = Math.min(Math.floor(height / size / ROW_HEIGHT + 0.01), MOST_ROWS);
  const rows = range(count).map((row) => {
    const index = Math.max(made - count, 0) + row;
    const [guess, reply] = index < made ? game.rows[index] : [];
    const slots = guess ? guess.map((color) => peg(color, scene.pegs)) : range(length).map(() => hole());
    const kind = `row ${guess ? "played" : ""} ${index === made - 1 ? "current" : ""}`;
    return make("div", kind, make("span", "slots", slots), keyPegs(length, reply));
  });
  const node = make("div", "rows", rows);
  node.style.setProperty("--size", `${size}rem`);
  return node;
}

// The most pegs that were in the right place in any guess so far, against the guesses. The rivals are faint.
function chart(race, game, guesses) {
  const length = race.secret.length;
  const span = roundedUp(Math.max(guesses, race.typical));
  const reached = (lane) => lane.found.filter(([number]) => number <= guesses);
  const svg = svgNode("svg", { viewBox: `0 0 ${span} ${length}`, preserveAspectRatio: "none" });
  for (const lane of [...race.lanes.filter((other) => other && other !== game), game]) {
    const climb = reached(lane).map(([number, found]) => `H${number}V${length - found}`);
    const line = `M0 ${length}${climb.join("")}H${Math.min(guesses, lane.guesses)}`;
    if (lane === game) svg.append(svgNode("path", { class: "pb-area", d: `${line}V${length}Z` }));
    svg.append(svgNode("path", { class: lane === game ? "pb-own" : "pb-rival", d: line }));
  }
  const found = make("div", "found", make("b", "", reached(game).at(-1)[1]), ` of ${length} pegs`);
  const axis = make("div", "axis", make("span", "", 0), make("span", "", `${figure(span)} guesses`));
  return make("div", "chart", found, make("div", "plot", svg), axis);
}

// An axis that ended at the very guess on which a game ends would give that away.
function roundedUp(number) {
  const unit = 10 ** Math.floor(Math.log10(number));
  return Math.ceil(unit * [1.2, 1.5, 2, 3, 4, 6, 8, 10].find((factor) => unit * factor > number));
}

function svgNode(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// Each finalist keeps one row, which slides to its place.
function standingsOf(finalists, challenge) {
  const rows = finalists.map((finalist) => {
    const [rank, mean] = [make("span", "rank"), make("span", "mean")];
    return { rank, mean, node: make("div", "standing", rank, nameplate(finalist), mean) };
  });
  const list = make("div", "list", rows.map((row) => row.node));
  list.style.setProperty("--count", Math.max(finalists.length, 6));
  const caption = make("div", "captions", make("b", "", challenge), make("span", "", "mean guesses"));

  function show(places) {
    places.forEach((place, index) => {
      const { node, rank, mean } = rows[place.finalist];
      const note = place.out ? "out" : place.lost ? `${place.lost} lost` : "";
      node.style.setProperty("--place", index);
      node.classList.toggle("pb-leader", place.rank === 1 && place.mean !== null);
      rank.textContent = place.mean === null && !note ? "" : place.rank;
      mean.replaceChildren(place.mean?.toFixed(place.mean < 10 ? 2 : place.mean < 100 ? 1 : 0) ?? "");
      if (note) mean.append(make("small", "", note));
    });
  }
  return { node: labelled(make("aside", "standings", caption, list), "Standings", "group"), show };
}
