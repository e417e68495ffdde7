const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const listTopics = (element) => element.dataset.topics.split(" ").map(Number);

const data = JSON.parse(find("#data").textContent);
const editor = new Editor(data.topics, data.storageKey);
const rows = findAll("#topics tr[data-topic]");
const getLabel = (number) => editor.states[editor.findHeir(number)].label;

function show(message = "") {
  const sizes = editor.countRows();
  for (const row of rows) showTopic(row, Number(row.dataset.topic), sizes);
  for (const link of findAll("[data-name]")) link.textContent = getLabel(link.dataset.name);
  for (const link of findAll("[data-group]")) link.textContent = editor.states[link.dataset.group].group;
  for (const input of findAll(".group input")) input.value = editor.states[listTopics(input)[0]].group;
  const count = editor.listEdits().length;
  find("#status").textContent = count ? `${count} ${count > 1 ? "topics" : "topic"} edited` : "";
  find("#undo").disabled = !editor.steps.length;
  find("#download").disabled = !count;
  const isAtRisk = count && !editor.isSaved;
  find("#message").textContent = message || (isAtRisk ? "This browser cannot keep your edits. Download them before you leave." : "");
}

function showTopic(row, number, sizes) {
  const [state, isActive] = [editor.states[number], editor.isActive(number)];
  const size = sizes[number] || data.topics[number].size;
  const share = (100 * size) / data.rows;
  row.classList.toggle("gone", !isActive);
  Object.assign(find("input", row), { value: state.label, title: state.label, disabled: !isActive });
  find(".fate", row).textContent = isActive ? "" : state.isDiscarded ? "Discarded" : `Merged into ${getLabel(number)}`;
  find(".size", row).textContent = size.toLocaleString("en");
  find(".share", row).textContent = `${share.toFixed(share >= 10 || !share ? 0 : 1)}%`;
  find(".merge", row).hidden = find(".discard", row).hidden = !isActive;
  find(".restore", row).hidden = isActive;
  find("select", row).hidden = true;
}

function change(step) {
  show(editor.take(step) ? "" : "Another topic has that name. To join two topics, use Merge.");
}

function offerMerges(row, number) {
  const select = find("select", row);
  const isOther = (other) => other !== number && editor.isActive(other);
  const alike = new Set(data.topics[number].alike.map((other) => editor.findHeir(other)));
  const byName = [...data.topics.keys()].sort((one, other) => getLabel(one).localeCompare(getLabel(other)));
  select.replaceChildren(new Option("Into…", ""));
  for (const [label, numbers] of [["Most alike", [...alike]], ["All topics", byName]]) {
    const options = numbers.filter(isOther).map((other) => new Option(getLabel(other), other));
    select.appendChild(Object.assign(document.createElement("optgroup"), { label })).append(...options);
  }
  find(".merge", row).hidden = true;
  select.hidden = false;
  select.focus();
}

for (const row of rows) {
  const number = Number(row.dataset.topic);
  const set = (state) => change([[number, state]]);
  find("input", row).onchange = ({ target }) => set({ label: target.value.trim() || data.topics[number].name });
  find(".merge", row).onclick = () => offerMerges(row, number);
  find("select", row).onchange = ({ target }) => set({ mergedInto: Number(target.value) });
  find(".discard", row).onclick = () => set({ isDiscarded: true });
  find(".restore", row).onclick = () => set({ mergedInto: null, isDiscarded: false });
}
for (const input of findAll(".group input")) {
  input.onchange = () => {
    const group = input.value.trim();
    group ? change(listTopics(input).map((number) => [number, { group }])) : show();
  };
}

find("#undo").onclick = () => {
  editor.undo();
  show();
};
find("#download").onclick = () => {
  const lines = editor.listEdits().map((edit) => `${JSON.stringify(edit)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  Object.assign(document.createElement("a"), { href, download: "topic_edits.jsonl" }).click();
};
find("#filter").oninput = ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [find("input", row).value, ...findAll(".phrases, .texts", row).map((part) => part.textContent)];
    row.hidden = !words.every((word) => text.join(" ").toLowerCase().includes(word));
    row.parentNode.hidden = !find("tr[data-topic]:not([hidden])", row.parentNode);
  }
};

// The map's own tooltips come too late for a reader who sweeps over it.
const points = findAll("#map circle");
const getTopic = (point) => (point.dataset.topic < 0 ? -1 : editor.findHeir(Number(point.dataset.topic)));
for (const point of points) {
  const [text, tip] = [point.textContent, find("#tip")];
  point.replaceChildren();
  point.onmouseenter = () => {
    const [topic, map, at] = [getTopic(point), find("#map").getBoundingClientRect(), point.getBoundingClientRect()];
    for (const other of points) other.classList.toggle("lit", getTopic(other) === topic);
    find("strong", tip).textContent = topic < 0 ? "other" : getLabel(topic);
    find("div", tip).textContent = text;
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(at.x - map.x, map.width - tip.offsetWidth))}px`;
    tip.style.top = `${at.y - map.y + 24}px`;
  };
  point.onmouseleave = () => {
    tip.hidden = true;
    for (const other of findAll(".lit")) other.classList.remove("lit");
  };
  point.onclick = () => (location.hash = `topic-${getTopic(point)}`);
}

show();
