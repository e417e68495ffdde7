// A card is [kept row, pairs, count of further pairs]. A row is [text, number, id, label].
// A pair is [row, score, reason, marks in the kept text, marks in its own].
// A mark is [start, end, has only moved]. Users' texts only ever enter the page as text nodes.
const MAX_SHOWN = 600;
const CONTEXT = 60;
const wholeTexts = new Set();

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function makeButton(className, label, onclick, isPressed) {
  const button = make("button", { className, onclick }, label);
  if (isPressed !== undefined) button.setAttribute("aria-pressed", isPressed);
  return button;
}

// A long text keeps the surroundings of its marks, until it is asked for whole.
function drawText(number, marks) {
  const characters = [...data.texts[number]]; // as Python counts them
  const isShortened = characters.length > MAX_SHOWN && !wholeTexts.has(number);
  const element = make("div", { className: "text", dir: "auto" });
  let [done, room] = [0, isShortened ? MAX_SHOWN : Infinity];
  const addUpTo = (end, tag) => {
    if (end <= done || room <= 0) return;
    let part = characters.slice(done, end);
    if (isShortened && part.length > 3 * CONTEXT) {
      part = [...part.slice(0, CONTEXT), " … ", ...part.slice(-CONTEXT)];
    }
    element.append(make(tag, {}, part.join("")));
    [done, room] = [end, room - part.length];
  };
  for (const [start, end, hasMoved] of marks) {
    addUpTo(start, "span");
    addUpTo(end, hasMoved ? "u" : "mark");
  }
  addUpTo(characters.length, "span");
  if (done < characters.length) element.append(" …");
  if (isShortened) element.append(makeButton("link whole", "Show all", () => wholeTexts.add(number)));
  return element;
}

function drawRow(className, [text, ...names], marks, note, ...controls) {
  const reason = note && make("div", { className: "reason note", title: note }, note);
  return make(
    "div",
    { className: `row ${className}` },
    make("div", { className: "name note" }, ...names.map((name) => make("div", {}, name))),
    make("div", {}, drawText(text, marks), reason),
    make("div", { className: "controls" }, ...controls),
  );
}

function drawKeep(card, text) {
  const isKept = (review.getSurvivor(card[0][0]) ?? card[0][0]) === text;
  const button = makeButton("keep", isKept ? "Kept" : "Keep", () => keep(card, text), isKept);
  button.title = "Of the rows that are the same, keep this one";
  return data.canKeep && button;
}

function drawPair(card, pair, isCurrent) {
  const [[kept], [row, score, reason, , marks]] = [card[0], pair];
  const shownScore = make("span", { className: "score note", title: "Score" }, score?.toFixed(2));
  if (row[0] === kept) {
    const remark = make("span", { className: "note exact" }, "exact repeat");
    return drawRow(isCurrent ? "current" : "", row, [], "", shownScore, remark);
  }
  const [isSame, own] = [review.isSame(kept, row[0]), review.get(kept, row[0])];
  const state = { true: "accepted", false: "rejected" }[isSame] ?? "";
  const drawAnswer = (className, label, answer) => {
    const onclick = () => decide(card, [pair], own?.[2] === answer ? null : answer);
    return makeButton(className, label, onclick, isSame === answer);
  };
  return drawRow(
    `${state} ${isCurrent ? "current" : ""}`,
    row,
    marks,
    isSame === undefined || own ? reason : "follows from your other decisions",
    shownScore,
    drawAnswer("same", "Same", true),
    drawAnswer("different", "Different", false),
    drawKeep(card, row[0]),
  );
}

// The kept row's marks are those against the current pair.
function drawCard(card, current, onChoose) {
  const [head, pairs, more] = card;
  const all = pairs.filter(([row]) => row[0] !== head[0]).length > 1 && [
    makeButton("link all-same", "All same", () => decide(card, pairs, true)),
    makeButton("link all-different", "All different", () => decide(card, pairs, false)),
  ];
  const rows = pairs.map((pair, place) => {
    const row = drawPair(card, pair, place === current);
    row.addEventListener("click", () => onChoose(place), true);
    return row;
  });
  return make(
    "article",
    {},
    drawRow("first", head, pairs[current ?? 0][3], "", ...(all || []), drawKeep(card, head[0])),
    ...rows,
    more && make("div", { className: "more note" }, `and ${more.toLocaleString("en")} more`),
  );
}
