// The review: one list of cards at a time, and a cursor on one pair.
const PAGE_SIZE = 25;
const get = (id) => document.getElementById(id);
const data = JSON.parse(get("data").textContent);
const review = new Review(data.earlier, `textsim ${data.key}`);
const tabs = [...get("tabs").children];
const spellings = new WeakMap();
let [listName, cards, cardAt, pairAt] = ["", [], 0, 0];

// The latest first, each as the list that it was decided in showed it.
function listDecided() {
  const found = new Map();
  const texts = new Set([...review.decisions.values()].map(([one]) => one));
  for (const [head, pairs] of Object.values(data.lists).flat()) {
    for (const pair of texts.has(head[0]) ? pairs : []) {
      const key = keyOf(head[0], pair[0][0]);
      if (!found.has(key)) found.set(key, [head, [pair], 0]);
    }
  }
  // A report of the same texts, but with other options, may not list the pair.
  const makeBare = (one, other) => [[one], [[[other], null, "", [], []]], 0];
  return [...review.decisions].reverse().map(([key, pair]) => found.get(key) ?? makeBare(...pair));
}

function spell(card) {
  if (!spellings.has(card)) {
    const rows = [card[0], ...card[1].map(([row]) => row)];
    const lines = rows.flatMap(([text, ...names]) => [data.texts[text], ...names]);
    spellings.set(card, `${lines.join("\n")}\n`.toLowerCase());
  }
  return spellings.get(card);
}

function showList(name) {
  const wanted = get("filter").value.trim().toLowerCase();
  // "row 12" is not to find row 120.
  const words = /^row \d+$/.test(wanted) ? [`${wanted}\n`] : wanted.split(/\s+/);
  cards = name === "decided" ? listDecided() : data.lists[name];
  if (wanted) cards = cards.filter((card) => words.every((word) => spell(card).includes(word)));
  [listName, cardAt, pairAt] = [name, 0, 0];
  if (["questions", "likely"].includes(name)) seek(isOpen);
}

const isOpen = ([head], [row]) => review.isSame(head[0], row[0]) === undefined;

// Moves on to the first pair that passes the test, if there is one.
function seek(test) {
  for (let at = cardAt; at < cards.length; at++) {
    const passes = (pair, place) => (at > cardAt || place >= pairAt) && test(cards[at], pair);
    const place = cards[at][1].findIndex(passes);
    if (place >= 0) return ([cardAt, pairAt] = [at, place]);
  }
}

function move(step) {
  if (cards[cardAt]?.[1][pairAt + step]) pairAt += step;
  else if (cards[cardAt + step]) {
    cardAt += step;
    pairAt = step > 0 ? 0 : cards[cardAt][1].length - 1;
  }
}

function turnPage(step) {
  const start = cardAt - (cardAt % PAGE_SIZE) + step * PAGE_SIZE;
  if (cards[start]) [cardAt, pairAt] = [start, 0];
}

function take(step) {
  if (!step.length || review.take(step)) return true;
  get("message").textContent = "That contradicts your other decisions. Change those under Decided.";
}

function decide([[kept]], pairs, isSame) {
  const changes = (text) => text !== kept && (review.get(kept, text)?.[2] ?? null) !== isSame;
  const texts = pairs.map(([row]) => row[0]).filter(changes);
  return take(texts.map((text) => [kept, text, isSame]));
}

// To keep a row in place of another is also to accept the pair.
function keep([[kept]], text) {
  if (!data.canKeep) return;
  const holdsIt = ([one, other, isSame]) => isSame && [one, other].includes(text);
  const pair = text === kept ? [...review.decisions.values()].find(holdsIt) : [kept, text];
  if (pair && review.getSurvivor(text) !== text) take([[pair[0], pair[1], true, text]]);
}

function undo() {
  const [[one, other] = []] = review.undo() ?? [];
  if (one === undefined) return;
  if (listName === "decided") showList(listName);
  const before = [cardAt, pairAt];
  [cardAt, pairAt] = [0, 0];
  if (seek(([head], [row]) => head[0] === one && row[0] === other)) return;
  [cardAt, pairAt] = before;
  get("message").textContent = "Undid your last step, on a pair that this list does not show.";
}

function download() {
  const file = new Blob([review.toJsonLines(data.texts)], { type: "application/jsonl" });
  make("a", { href: URL.createObjectURL(file), download: "decisions.jsonl" }).click();
}

function draw(follow) {
  const show = (number) => number.toLocaleString("en");
  const start = cardAt - (cardAt % PAGE_SIZE);
  const page = cards.slice(start, start + PAGE_SIZE).map((card, offset) => {
    const choose = (place) => ([cardAt, pairAt] = [start + offset, place]);
    return drawCard(card, start + offset === cardAt ? pairAt : undefined, choose);
  });
  get("cards").replaceChildren(...page);
  for (const tab of tabs) {
    const count = tab.value === "decided" ? review.decisions.size : data.lists[tab.value].length;
    tab.lastElementChild.textContent = show(count);
    tab.setAttribute("aria-pressed", tab.value === listName);
    get(`about-${tab.value}`).hidden = tab.value !== listName;
  }
  const range = `${show(start + 1)}–${show(start + page.length)} of ${show(cards.length)}`;
  get("place").textContent = page.length ? range : "None";
  get("previous").disabled = start === 0;
  get("next").disabled = start + PAGE_SIZE >= cards.length;
  get("undo").disabled = !review.steps.length;
  get("download").disabled = !review.decisions.size;
  get("unsaved").hidden = review.isSaved;
  if (follow) document.querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

const answer = (isSame) => (card, pair) => decide(card, [pair], isSame) && (seek(isOpen) || move(1));
const PAIR_KEYS = {
  y: answer(true),
  n: answer(false),
  x: (card, pair) => decide(card, [pair], null),
  1: (card) => keep(card, card[0][0]),
  2: (card, [row]) => keep(card, row[0]),
};
const MOVES = {
  arrowdown: () => move(1),
  arrowup: () => move(-1),
  arrowright: () => turnPage(1),
  arrowleft: () => turnPage(-1),
  j: () => move(1),
  k: () => move(-1),
  "/": () => get("filter").select(),
};

document.addEventListener("keydown", (event) => {
  const [key, card] = [event.key.toLowerCase(), cards[cardAt]];
  if (event.target === get("filter")) {
    if (["enter", "escape"].includes(key) && !event.isComposing) event.target.blur();
    return;
  }
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  get("message").textContent = "";
  if (isPlain ? key === "u" : key === "z" && !event.shiftKey) undo();
  else if (isPlain && key in MOVES) MOVES[key]();
  // A key that is held down must not decide pairs unread.
  else if (isPlain && key in PAIR_KEYS && card && !event.repeat) PAIR_KEYS[key](card, card[1][pairAt]);
  else return;
  event.preventDefault();
  draw(true);
});

// A click changes the state, and is drawn as it bubbles up. One that selects text is left alone.
get("review").addEventListener("click", () => (get("message").textContent = ""), true);
get("review").addEventListener("click", ({ target }) => {
  const isButton = target.closest("button");
  const follows = isButton && !target.closest("article, #download");
  if (isButton || (target.closest("article") && getSelection().isCollapsed)) draw(follows);
});
for (const tab of tabs) {
  // The address holds the list, so that a reload comes back to it.
  tab.onclick = () => {
    location.replace(`#${tab.value}`);
    showList(tab.value);
  };
}
get("previous").onclick = () => turnPage(-1);
get("next").onclick = () => turnPage(1);
get("undo").onclick = undo;
get("download").onclick = download;
get("filter").oninput = () => {
  showList(listName);
  draw(true);
};
// The same report may be open twice.
addEventListener("storage", () => {
  review.load();
  draw(false);
});

const linked = tabs.find((tab) => `#${tab.value}` === location.hash);
showList((linked ?? tabs.find((tab) => data.lists[tab.value].length) ?? tabs[0]).value);
draw(review.steps.length > 0);
