const form = document.getElementById("controls");
const fields = form.elements;
const lists = ["cards", "rows"].map((id) => document.getElementById(id));
const headings = document.querySelectorAll("th button");

function matches(item, classes) {
  return (
    classes.includes(item.class) &&
    (!fields.ships.checked || Number(item.motion) > 0) &&
    ["", item.states].includes(fields.states.value) &&
    ["", item.neighborhood].includes(fields.neighborhood.value) &&
    item.rule.toUpperCase().includes(fields.text.value.trim().toUpperCase())
  );
}

function filter() {
  const classes = new FormData(form).getAll("class");
  for (const list of lists) {
    for (const item of list.children) item.hidden = !matches(item.dataset, classes);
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

for (const button of headings) {
  button.addEventListener("click", () => {
    fields.rising.checked = fields.order.value === button.value && !fields.rising.checked;
    fields.order.value = button.value;
    sort();
  });
}
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) =>
  ["order", "rising"].includes(target.name) ? sort() : filter(),
);
// After a reload, the browser has put the controls back by now.
addEventListener("pageshow", () => {
  sort();
  filter();
});
