// Two menus for finding one's way in a show: its rounds and codes, and the teams whose boards are drawn.

const SCENE_NAMES = { finalists: "The finalists", overall: "The table so far", podium: "The podium" };

function openMenu(title, ...contents) {
  const close = button("choice", "Close", "Close", () => menu.close());
  const menu = make("dialog", "menu", make("header", "", make("h1", "", title), close), ...contents);
  menu.setAttribute("aria-label", title);
  menu.onclose = () => menu.remove();
  menu.onclick = (event) => event.target.closest("button") && menu.close();
  document.body.append(menu);
  menu.showModal();
}

// `jump` is given the scene and the step that were chosen.
function roundsMenu(scenes, here, jump) {
  const rows = scenes.flatMap((scene, index) => {
    const choice = (label, face, step, isHere) => {
      const made = button("choice", label, face, () => jump(index, step));
      made.autofocus = index === here.scene && isHere;
      made.setAttribute("aria-current", made.autofocus);
      return made;
    };
    if (scene.kind === "round") return [];
    if (scene.kind !== "races") return make("div", "choices", choice(SCENE_NAMES[scene.kind], SCENE_NAMES[scene.kind], 0, true));
    const numbers = stepsOfRaces(scene).map((step) => step.number);
    const codes = range(scene.races.length).map((number) =>
      choice(`${scene.title}, code ${number + 1}`, number + 1, numbers.indexOf(number), numbers[here.step] === number),
    );
    return make("div", "choices", make("b", "", scene.title), codes);
  });
  openMenu("Rounds and codes", ...rows);
}

// `chosen` is a set of the finalists' places in their list, which this changes.
function teamsMenu(finalists, chosen, onChange) {
  const rows = finalists.map((finalist, index) => {
    const box = Object.assign(make("input", ""), { type: "checkbox", checked: chosen.has(index) });
    box.onchange = () => {
      if (!chosen.delete(index)) chosen.add(index);
      onChange();
    };
    return make("label", "choices", box, badgeOf(finalist), make("span", "team", finalist.name));
  });
  openMenu("Teams", make("p", "", "This window shows only the boards that you tick, or all if you tick none."), ...rows);
}
