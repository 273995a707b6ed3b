// Undo and redo. A step is all that one key or click changed in the marks and the items.

const steps = { done: [], undone: [], open: null };

// Use this in place of `store.set` for a mark or an item. A run of typing in one comment is one step.
function setUndoably(key, before, value, isTyping = false) {
  const last = steps.done.at(-1);
  if (!steps.open) {
    const continues = isTyping && last?.isTyping && last.values.has(key);
    steps.open = continues ? last : { question: here.question, student: here.student, isTyping, values: new Map() };
    if (!continues) steps.done.push(steps.open);
    steps.undone = [];
    queueMicrotask(() => (steps.open = null));
  }
  if (!steps.open.values.has(key)) steps.open.values.set(key, before);
  store.set(key, value);
}

// Puts back the values of the last step in `from`, and returns that step, if there is one.
function reverseStep(from, to) {
  const step = from.pop();
  if (!step) return null;
  const replaced = new Map([...step.values.keys()].map((key) => [key, store.get(key)]));
  for (const [key, value] of step.values) store.set(key, { ...value, changed: Date.now() });
  to.push({ ...step, isTyping: false, values: replaced });
  return step;
}
