// A group is [row, size, pairs]; a pair is [row, score, reason, first text, second text].
// A text is plain and marked stretches in turn. It only ever enters the page as text nodes.
const PAGE_SIZE = 25;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function drawRow(className, row, stretches, note, score) {
  const text = stretches.map((part, place) => (place % 2 ? make("mark", "", part) : part));
  const cell = make("td", "", ...text, make("div", "note", note));
  return make("tr", className, make("td", "", row), cell, make("td", "number", score));
}

function drawGroup([firstRow, size, pairs]) {
  const rows = pairs.map(([row, score, reason, , text]) =>
    drawRow("", row, text, reason, score === null ? "none" : score.toFixed(3)),
  );
  if (size > pairs.length) {
    rows.push(drawRow("", "", [], `and ${(size - pairs.length).toLocaleString("en")} more`, ""));
  }
  return make("tbody", "", drawRow("first", firstRow, pairs[0][3], "", ""), ...rows);
}

function spell([firstRow, , pairs]) {
  const members = pairs.map(([row, , , , text]) => `${row} ${text.join("")}`);
  return [firstRow, pairs[0][3].join(""), ...members].join("\n").toLowerCase();
}

function showListing(section, groups) {
  const find = (selector) => section.querySelector(selector);
  let [matches, start, spellings] = [groups, 0, null];

  function draw(newStart) {
    start = newStart;
    const page = matches.slice(start, start + PAGE_SIZE);
    find("table").replaceChildren(find("thead"), ...page.map(drawGroup));
    const total = matches.length.toLocaleString("en");
    find(".place").textContent = page.length ? `${start + 1}–${start + page.length} of ${total}` : "None";
    find(".previous").disabled = start === 0;
    find(".next").disabled = start + PAGE_SIZE >= matches.length;
  }

  find(".previous").onclick = () => draw(start - PAGE_SIZE);
  find(".next").onclick = () => draw(start + PAGE_SIZE);
  find("input").oninput = (event) => {
    const wanted = event.target.value.toLowerCase();
    spellings ??= groups.map(spell);
    matches = groups.filter((_, place) => spellings[place].includes(wanted));
    draw(0);
  };
  draw(0);
}

for (const [name, groups] of Object.entries(JSON.parse(document.getElementById("data").textContent))) {
  showListing(document.getElementById(name), groups);
}
