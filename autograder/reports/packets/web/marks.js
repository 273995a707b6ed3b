// A question's items, and the mark that they give. Nothing here touches the page.
//
// An item is {id, name, points}, and one from the lesson's rubric also has `isCriterion`.
// A mark is {chosen, levels, adjustment, comment, seen, changed}. Its points are those of the chosen items plus
// the adjustment. `levels` has the points of each criterion that is chosen at less than its most.
// An answer has no points yet if nothing is chosen and the adjustment is null.

const FULL_MARKS = "Full marks";

const rounded = (points) => Math.round(points * 100) / 100 + 0;
const sumOf = (items) => rounded(items.reduce((sum, item) => sum + item.points, 0));
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

// Returns null for text that is not a number. A decimal comma will do.
function parsePoints(text) {
  const plain = text.trim().replace("−", "-").replace(",", ".");
  return /^[-+]?(\d{1,6}\.?\d*|\.\d+)$/.test(plain) ? rounded(Number(plain)) : null;
}

function studentsFor(question) {
  return packet.students.filter((student) => question.name in student.answers);
}

// What the marker has done to a question's items: {added, points}. `points` has the criteria's new points.
function editsOf(question) {
  return store.get(`items/${question.name}`, { added: [], points: {} });
}

function itemsOf(question) {
  const edits = editsOf(question);
  const rubric = question.rubric.length ? question.rubric : [{ name: FULL_MARKS, points: question.outOf }];
  const criteria = rubric.map((criterion, place) => {
    const id = `criterion ${place}`;
    return { ...criterion, id, isCriterion: true, points: edits.points[id] ?? criterion.points };
  });
  return [...criteria, ...edits.added];
}

function setEdits(question, changes) {
  setUndoably(`items/${question.name}`, editsOf(question), { ...editsOf(question), ...changes });
}

// An item that is there already is not added again.
function addItem(question, name, points) {
  const same = editsOf(question).added.find((each) => each.name === name && each.points === points);
  if (same) return same;
  const item = { id: randomId(), name, points };
  setEdits(question, { added: [...editsOf(question).added, item] });
  return item;
}

// A change to an item is a change to each mark that has it, even one that came with the packet.
function touchMarksWith(question, item) {
  for (const student of studentsFor(question)) {
    if (markOf(question, student).chosen.includes(item.id)) changeMark(question, student, {});
  }
}

function changeItem(question, item, changes) {
  const { added, points } = editsOf(question);
  touchMarksWith(question, item);
  if (item.isCriterion) setEdits(question, { points: { ...points, [item.id]: changes.points } });
  else setEdits(question, { added: added.map((each) => (each.id === item.id ? { ...each, ...changes } : each)) });
}

function removeItem(question, item) {
  touchMarksWith(question, item);
  setEdits(question, { added: editsOf(question).added.filter((each) => each.id !== item.id) });
}

// The key has the work's version, so a mark never passes to work that the marker has not seen.
function markKey(question, student) {
  return `mark/${question.name}/${student.key}/${student.answers[question.name].version}`;
}

function itemFor(items, [name, points]) {
  const named = items.filter((item) => item.name === name);
  return named.find((item) => item.points === points) ?? named.find((item) => item.isCriterion);
}

// The mark that an answer had when the packet was made may have items that another marker added.
function addEarlierItems(question, student) {
  for (const earlier of student.answers[question.name].before.items) {
    if (!itemFor(itemsOf(question), earlier)) addItem(question, ...earlier);
  }
}

function earlierMark(question, student) {
  const { points, items, listsCriteria, words } = student.answers[question.name].before;
  const mark = { chosen: [], levels: {}, adjustment: null, listsCriteria, comment: words };
  if (points === null) return mark;
  for (const earlier of items) {
    const item = itemFor(itemsOf(question), earlier);
    if (item) mark.chosen.push(item.id);
    if (item && item.points !== earlier[1]) mark.levels[item.id] = earlier[1];
  }
  return { ...mark, adjustment: withPoints(question, mark, points).adjustment || (mark.chosen.length ? null : 0) };
}

// This browser's mark for an answer, unless the record has had it and someone has changed it since.
// A mark that was changed and changed back is never imported, so it is known by its points and comment.
function keptMark(question, student) {
  const { seen, before, imported, replaced } = student.answers[question.name];
  const [mark, browser] = [store.get(markKey(question, student), null), store.get("browser")];
  if (!mark || mark.seen === seen || before.browser === browser) return mark;
  const isThisMark = ([points, comment]) => points === pointsOf(question, mark) && comment === commentOf(question, mark);
  return imported[browser] >= mark.changed || replaced.some(isThisMark) ? null : mark;
}

// An answer starts from the mark that it has, unless that was given for another version.
function markOf(question, student) {
  const kept = keptMark(question, student);
  if (kept) return kept;
  const { seen, before } = student.answers[question.name];
  const start = before.outdated ? { chosen: [], adjustment: null, comment: "" } : earlierMark(question, student);
  return { ...start, seen, isUntouched: true };
}

function changeMark(question, student, changes, isTyping = false) {
  const { seen } = student.answers[question.name];
  const before = markOf(question, student);
  const mark = { ...before, ...changes, seen, changed: Date.now(), isUntouched: false };
  setUndoably(markKey(question, student), before, mark, isTyping);
}

// Each has the points that it gives in this mark. Added items are in the mark's order, which every browser shares.
function chosenItems(question, mark) {
  const place = (item) => (item.isCriterion ? -1 : mark.chosen.indexOf(item.id));
  const chosen = itemsOf(question).filter((item) => mark.chosen.includes(item.id));
  chosen.sort((one, other) => place(one) - place(other));
  return chosen.map((item) => ({ ...item, points: mark.levels?.[item.id] ?? item.points }));
}

// Before it is kept between zero and the question's points.
function rawPointsOf(question, mark) {
  const chosen = chosenItems(question, mark);
  return chosen.length || mark.adjustment !== null ? rounded(sumOf(chosen) + (mark.adjustment ?? 0)) : null;
}

function pointsOf(question, mark) {
  const raw = rawPointsOf(question, mark);
  return raw === null ? null : Math.min(Math.max(raw, 0), question.outOf);
}

function criteriaIds(question) {
  return itemsOf(question).filter((item) => item.isCriterion).map((item) => item.id);
}

// The change that makes a mark have these items, each in full, and this adjustment.
function onlyItems(chosen, adjustment = null) {
  return { chosen, levels: {}, adjustment, listsCriteria: false };
}

// An item's key chooses it, then steps down through any levels that it has, and then takes it back.
function toggled(question, mark, item) {
  const given = chosenItems(question, mark).find((each) => each.id === item.id);
  return withItemAt(question, mark, item, given ? item.levels?.find((level) => level < given.points) : item.points);
}

// With no `points`, the item is taken back.
function withItemAt(question, mark, item, points) {
  const levels = { ...mark.levels, [item.id]: points === item.points ? undefined : points };
  if (points === undefined) return { chosen: mark.chosen.filter((id) => id !== item.id), levels };
  if (mark.chosen.includes(item.id)) return { levels };
  const isFirst = !chosenItems(question, mark).length && !mark.adjustment;
  // On an answer with no points yet, an item that adds none starts from full marks, not from zero.
  const startsFromFull = !item.isCriterion && item.points <= 0 && pointsOf(question, mark) === null;
  const others = startsFromFull ? criteriaIds(question) : mark.chosen;
  // A criterion that is chosen after the points were typed replaces them, and does not add to them.
  const replacesTyped = item.isCriterion && !chosenItems(question, mark).some((each) => each.isCriterion);
  return { chosen: [...others, item.id], levels, adjustment: isFirst || replacesTyped ? null : mark.adjustment };
}

// The chosen items stay, so a later change to one of them still reaches this mark.
function withPoints(question, mark, points) {
  return { adjustment: rounded(points - sumOf(chosenItems(question, mark))) };
}

// All that the student reads: how the points came about, and then the marker's own words.
// marks/rubric_lines.py reads these lines.
function commentOf(question, mark) {
  const [chosen, points] = [chosenItems(question, mark), pointsOf(question, mark)];
  const isZero = !chosen.length && mark.adjustment === 0;
  const usesRubric = chosen.some((item) => item.isCriterion) || isZero || (mark.listsCriteria && points !== null);
  const listsCriteria = usesRubric && question.rubric.length > 0;
  const lines = [];
  for (const item of itemsOf(question).filter((each) => each.isCriterion && listsCriteria)) {
    const given = chosen.find((each) => each.id === item.id)?.points ?? 0;
    const details = given < item.points && item.details ? `. For full points: ${item.details}` : "";
    lines.push(`${given} of ${Math.max(given, item.points)}: ${item.name}${details}`);
  }
  for (const item of chosen.filter((each) => !each.isCriterion)) {
    lines.push(item.points ? `${signed(item.points)}: ${item.name}` : item.name);
  }
  const adjustment = rounded(points - sumOf(chosen));
  if (lines.length && adjustment && (listsCriteria || chosen.some((item) => item.points))) {
    lines.push(`${signed(adjustment)}: Marker's adjustment`);
  }
  return [lines.join("\n"), mark.comment.trim()].filter(Boolean).join("\n\n");
}

function standingPoints(question, student) {
  return pointsOf(question, markOf(question, student));
}
