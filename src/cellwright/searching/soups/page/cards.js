// Only the cards in sight have a canvas, so thousands cost little.
const FIRST_SHOWN = 24;
const MORE_SHOWN = 240;
const FRAME_MILLISECONDS = 170;
const ORDERS = {
  common: () => 0,
  rare: (a, b) => a.count - b.count || b.cells - a.cells,
  large: (a, b) => b.cells - a.cells,
  period: (a, b) => b.period - a.period,
};
const form = document.getElementById("controls");
const fields = form.elements;
const inSight = new Map(); // a canvas, and its reel
let time = 0;

const sections = [...document.querySelectorAll(".objects")].map((element) => ({
  element,
  shown: FIRST_SHOWN,
  cards: [...element.querySelectorAll("article")].map((article) => ({
    article,
    text: [...article.querySelectorAll("h3, p:not(.soups)")]
      .map((it) => it.firstChild.textContent.toLowerCase().replaceAll("\u00a0", " "))
      .join(" "),
    count: Number(article.dataset.count),
    cells: Number(article.dataset.cells),
    period: Number(article.dataset.period),
  })),
}));

function arrange(section) {
  const wanted = fields.text.value.trim().toLowerCase();
  const period = /^p\d+$/.test(wanted) && Number(wanted.slice(1));
  const cards = section.cards
    .filter((card) => (period ? card.period === period : card.text.includes(wanted)))
    .sort(ORDERS[fields.order.value]);
  const articles = cards.slice(0, section.shown).map((card) => card.article);
  section.element.querySelector(".cards").replaceChildren(...articles);
  const [more, left] = [section.element.querySelector(".more"), cards.length - articles.length];
  more.hidden = !left;
  more.textContent = `Show more (${left.toLocaleString("en")} left)`;
  for (const article of articles) watcher.observe(article);
}

const watcher = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      const canvas = target.querySelector("canvas");
      if (isIntersecting && !canvas) reveal(target);
      if (!isIntersecting && canvas) {
        inSight.delete(canvas);
        canvas.remove();
      }
    }
  },
  { rootMargin: "200px" },
);

function reveal(article) {
  const soups = article.querySelector(".soups");
  if (soups && !soups.children.length) {
    const buttons = soups.textContent.split(" ").map((number) => {
      return Object.assign(document.createElement("button"), { textContent: number });
    });
    soups.replaceChildren(...buttons);
  }
  const code = article.querySelector("code");
  if (!code.children.length) showCommand(code, code.textContent);
  const figure = article.querySelector("figure[data-frames]");
  if (!figure?.isConnected) return;
  const canvas = figure.appendChild(document.createElement("canvas"));
  canvas.width = figure.clientWidth * devicePixelRatio;
  canvas.height = figure.clientHeight * devicePixelRatio;
  inSight.set(canvas, readReel(figure));
  draw(canvas, inSight.get(canvas), time);
}

// The rule keeps to a line of its own, or a line could break between its flag's hyphens.
function showCommand(code, text) {
  const at = text.indexOf(" --rule") + 1;
  const rule = Object.assign(document.createElement("span"), { textContent: text.slice(at) });
  code.replaceChildren(text.slice(0, at), rule);
  code.tabIndex = 0;
}

// Choosing a soup again brings back the card's own command.
function chooseSoup(button) {
  const code = button.closest("article").querySelector("code");
  const chosen = button.parentElement.querySelector("[aria-pressed=true]");
  code.dataset.own ??= code.textContent;
  chosen?.removeAttribute("aria-pressed");
  if (chosen === button) {
    showCommand(code, code.dataset.own);
    return;
  }
  button.setAttribute("aria-pressed", "true");
  showCommand(code, document.body.dataset.soupCommand.replace("NUMBER ", `${button.textContent} `));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".soups button")) chooseSoup(target);
  if (target.matches(".more")) {
    const section = sections.find((it) => it.element.contains(target));
    section.shown += MORE_SHOWN;
    arrange(section);
  }
});
document.addEventListener("pointermove", ({ target, offsetX }) => {
  const reel = inSight.get(target);
  if (!reel || TILING !== "cubes") return;
  reel.yaw = USUAL_YAW - (offsetX / target.clientWidth - 0.5) * 2 * Math.PI;
  draw(target, reel, time);
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => sections.forEach(arrange));
// After a reload, the browser has put the controls back by now.
addEventListener("pageshow", () => sections.forEach(arrange));

if (matchMedia("(prefers-reduced-motion: reduce)").matches) fields.moving.checked = false;
sections.forEach(arrange);
document.body.classList.add("arranged");
for (const article of document.querySelectorAll("article")) watcher.observe(article);
setInterval(() => {
  if (document.hidden || !fields.moving.checked) return;
  time += 1;
  for (const [canvas, reel] of inSight) if (reel.frames.length > 1) draw(canvas, reel, time);
}, FRAME_MILLISECONDS);
