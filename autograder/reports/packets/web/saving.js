// The CSV file that `pegboard import-marks` reads.

const COLUMNS = ["id", "cell", "points", "comment", "marker", "items", "version", "seen", "saved"];

// By its mark's key, a row for each answer that this marker has changed. The column `saved` is added later.
function markRows() {
  const marker = store.get(`marker/${packet.stem}`, "").trim() || packet.stem;
  const rows = new Map();
  for (const question of packet.questions) {
    for (const student of studentsFor(question)) {
      const [key, mark] = [markKey(question, student), keptMark(question, student)];
      // An earlier file may have been imported, so a row that was in one stays, even if it is empty by now.
      const wasSaved = store.get(`in a file/${key}`, false);
      if (!mark || (mark.isUntouched && !wasSaved)) continue;
      const { version, before } = student.answers[question.name];
      const [points, comment] = [pointsOf(question, mark), commentOf(question, mark)];
      const clears = wasSaved === "with points" || (before.points !== null && !before.outdated);
      const hadComment = wasSaved || (before.comment && !before.outdated);
      if (points === null && !comment && !clears && !hadComment) continue;
      const items = chosenItems(question, mark).map((item) => `${item.name} (${item.points})`);
      const texts = [comment, marker, items.join("\n")].map(guarded);
      rows.set(key, [student.id, question.name, points ?? (clears || !comment ? "clear" : ""), ...texts, version, mark.seen]);
    }
  }
  return rows;
}

// An apostrophe keeps a spreadsheet from taking text for a formula. The import removes it.
function guarded(text) {
  return /^'*[=+\-@]/.test(text) ? `'${text}` : text;
}

// A 32-bit FNV-1a hash. A browser has too little room to keep a term's rows as well as its marks.
function hashOf(row) {
  let hash = 0x811c9dc5;
  for (const sign of JSON.stringify(row)) hash = Math.imul(hash ^ sign.codePointAt(0), 0x01000193);
  return hash;
}

// How many rows are not in the file that was last saved.
function unsavedCount() {
  const saved = new Set(store.get(`saved/${packet.stem}`, []));
  return [...markRows().values()].filter((row) => !saved.has(hashOf(row))).length;
}

// Returns the file's name, or null if there is nothing to save.
function saveFile() {
  const byKey = markRows();
  if (!byKey.size) return null;
  for (const [key, [, , points]] of byKey) store.set(`in a file/${key}`, points === "" ? "without" : "with points");
  const rows = [...byKey.values()];
  const saved = `${store.get("browser")}-${Date.now()}`;
  const quoted = (value) => `"${String(value).replaceAll('"', '""')}"`;
  const lines = [COLUMNS.join(","), ...rows.map((row) => [...row, saved].map(quoted).join(","))];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
  link.download = `${packet.stem}-marks.csv`;
  link.click();
  store.set(`saved/${packet.stem}`, rows.map(hashOf));
  return link.download;
}
