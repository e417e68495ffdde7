// A decision is [text, other text, is same, text to keep], with texts as positions in data.texts.
// A step is the decisions of one click or key. In a step, `is same` is null to withdraw one.
const keyOf = (one, other) => `${Math.min(one, other)} ${Math.max(one, other)}`;

class Review {
  constructor(earlier, storageKey) {
    Object.assign(this, { earlier, storageKey, steps: [], isSaved: true });
    this.load();
  }

  load() {
    try {
      this.steps = JSON.parse(localStorage.getItem(this.storageKey)) ?? [];
    } catch {
      this.isSaved = false;
    }
    this.replay();
  }

  save() {
    try {
      localStorage.setItem(this.storageKey, JSON.stringify(this.steps));
      this.isSaved = true;
    } catch {
      this.isSaved = false;
    }
  }

  replay() {
    this.decisions = new Map(); // the oldest first
    for (const decision of [this.earlier, ...this.steps].flat()) {
      const key = keyOf(...decision);
      this.decisions.delete(key);
      if (decision[2] !== null) this.decisions.set(key, decision);
    }
    const all = [...this.decisions.values()];
    this.parents = new Map();
    for (const [one, other, isSame] of all) {
      const [root, joined] = [this.find(one), this.find(other)];
      if (isSame && root !== joined) this.parents.set(joined, root);
    }
    this.rivals = new Set();
    this.ranks = new Map();
    this.survivors = new Map();
    all.forEach(([one, other, isSame, keep], rank) => {
      if (!isSame) this.rivals.add(keyOf(this.find(one), this.find(other)));
      if (keep === undefined) return;
      this.ranks.set(keep, rank);
      this.survivors.set(this.find(keep), keep);
    });
  }

  // The text that stands for all those that were accepted with this one.
  find(text) {
    while (this.parents.has(text)) text = this.parents.get(text);
    return text;
  }

  get(one, other) {
    return this.decisions.get(keyOf(one, other));
  }

  // True or false if it is decided or follows from other decisions, else undefined.
  isSame(one, other) {
    const roots = [this.find(one), this.find(other)];
    if (roots[0] === roots[1]) return true;
    return this.rivals.has(keyOf(...roots)) ? false : undefined;
  }

  getSurvivor(text) {
    return this.survivors.get(this.find(text));
  }

  // Returns false, and changes nothing, if the step contradicts other decisions.
  take(step) {
    this.steps.push(step);
    this.replay();
    const isBroken = ([one, other, isSame]) => !isSame && this.isSame(one, other);
    if ([...this.decisions.values()].some(isBroken)) return !this.undo();
    this.save();
    return true;
  }

  undo() {
    const step = this.steps.pop();
    this.replay();
    this.save();
    return step;
  }

  toJsonLines(texts) {
    const rankOf = (text) => this.ranks.get(text) ?? -1;
    const lines = [...this.decisions.values()].map(([one, other, isSame, keep]) => {
      const line = { text1: texts[one], text2: texts[other], label: isSame ? "yes" : "no" };
      // A later choice overrules this one, so the file never holds choices that go in a circle.
      if (keep !== undefined) line.keep = rankOf(one) > rankOf(other) ? "text1" : "text2";
      return `${JSON.stringify(line)}\n`;
    });
    return lines.join("");
  }
}
