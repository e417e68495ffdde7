// A topic's state is { label, group, mergedInto, isDiscarded }.
// A step is what one click changed: a list of [topic's number, part of a state].
class Editor {
  constructor(topics, storageKey) {
    Object.assign(this, { topics, storageKey, steps: [], isSaved: true });
    try {
      this.steps = JSON.parse(localStorage.getItem(storageKey)) ?? [];
    } catch {
      this.isSaved = false;
    }
    this.replay();
  }

  replay() {
    this.states = this.topics.map((topic) => ({ ...topic.start }));
    for (const [number, change] of this.steps.flat()) Object.assign(this.states[number], change);
  }

  save() {
    this.replay();
    try {
      localStorage.setItem(this.storageKey, JSON.stringify(this.steps));
    } catch {
      this.isSaved = false;
    }
  }

  // Returns false, and changes nothing, if two topics would have one name.
  take(step) {
    this.steps.push(step);
    this.replay();
    const active = this.states.filter((_, number) => this.isActive(number));
    const names = new Set(["other", ...active.map((state) => state.label.toLowerCase())]);
    const isSound = names.size > active.length;
    if (!isSound) this.steps.pop();
    this.save();
    return isSound;
  }

  undo() {
    this.steps.pop();
    this.save();
  }

  isActive(number) {
    return this.states[number].mergedInto === null && !this.states[number].isDiscarded;
  }

  // The topic that has this one's rows now.
  findHeir(number) {
    while (this.states[number].mergedInto !== null) number = this.states[number].mergedInto;
    return number;
  }

  countRows() {
    const sizes = this.topics.map(() => 0);
    this.topics.forEach((topic, number) => (sizes[this.findHeir(number)] += topic.size));
    return sizes;
  }

  // The rows of the file that --edits reads: one for each topic that has changed.
  listEdits() {
    return this.topics.flatMap(({ name, base }, number) => {
      const state = this.states[number];
      const edit = {};
      if (state.label !== base.label) edit.new_label = state.label;
      if (state.group !== base.group) edit.new_group = state.group;
      if (state.mergedInto !== base.mergedInto || state.isDiscarded !== base.isDiscarded) {
        if (state.mergedInto === null) edit.discard = state.isDiscarded;
        else edit.merge_into = this.topics[state.mergedInto].name;
      }
      return Object.keys(edit).length ? [{ topic: number, label: name, ...edit }] : [];
    });
  }
}
