const form = document.getElementById("controls");
const fields = form.elements;
const lists = ["cards", "rows"].map((id) => document.getElementById(id));
const headings = document.querySelectorAll("th button");
const spellings = new Map(
  [...lists[1].children].map(({ dataset: { rank, rule, canonical } }) => {
    const birthFirst = rule.replace(/^(S[^/]*)\/(B[^/]*)/, "$2/$1");
    return [rank, { key: keyOf(canonical), texts: tidied(`${rule}|${canonical}|${birthFirst}`) }];
  }),
);

function matches(item, classes, text, keys) {
  const { key, texts } = spellings.get(item.rank);
  return (
    classes.includes(item.class) &&
    (!fields.ships.checked || Number(item.motion) > 0) &&
    ["", item.states].includes(fields.states.value) &&
    ["", item.neighborhood].includes(fields.neighborhood.value) &&
    (texts.includes(text) || keys.includes(key))
  );
}

function filter() {
  const classes = new FormData(form).getAll("class");
  const [text, keys] = [tidied(fields.text.value), keysMeant(fields.text.value)];
  for (const list of lists) {
    for (const item of list.children) item.hidden = !matches(item.dataset, classes, text, keys);
  }
  const rows = [...lists[1].children];
  const [shown, all] = [rows.filter((row) => !row.hidden), rows].map((them) =>
    them.length.toLocaleString("en"),
  );
  const tally = document.getElementById("tally");
  tally.textContent = `${shown} of ${tally.dataset.among}${all} rules`;
}

function sort() {
  const [key, rising] = [fields.order.value, fields.rising.checked];
  const falling = (a, b) => b.dataset[key] - a.dataset[key] || a.dataset.rank - b.dataset.rank;
  for (const list of lists) {
    const items = [...list.children].sort(falling);
    list.replaceChildren(...(rising ? items.reverse() : items));
  }
  for (const button of headings) {
    const direction = rising ? "ascending" : "descending";
    button.parentElement.ariaSort = button.value === key ? direction : null;
  }
}

// The list that was being read is shown from its top, where the result of a change begins.
function change(action) {
  const [cards, table] = [lists[0], document.getElementById("table")];
  const isInTable = table.getBoundingClientRect().top < innerHeight / 2;
  const list = isInTable && cards.getBoundingClientRect().top < 0 ? table : cards;
  action();
  const gap = list.getBoundingClientRect().top - form.offsetHeight;
  if (gap < 0 || list === table) scrollBy(0, gap);
}

for (const button of headings) {
  button.addEventListener("click", () => {
    fields.rising.checked = fields.order.value === button.value && !fields.rising.checked;
    fields.order.value = button.value;
    change(sort);
  });
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) =>
  change(["order", "rising"].includes(target.name) ? sort : filter),
);
new ResizeObserver(() => {
  document.body.style.setProperty("--controls", `${form.offsetHeight}px`);
}).observe(form);
// After a reload, the browser has put the controls back by now.
addEventListener("pageshow", () => {
  sort();
  filter();
});
