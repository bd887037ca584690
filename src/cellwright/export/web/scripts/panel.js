// The controls beside the picture: what they do, and keeping them true to the world.
import { COMMANDS } from "./commands.js";
import { control, element, made, setText, unsay } from "./dom.js";
import { hasOwnTitle } from "./files.js";
import { rleCanHold } from "./rle_writing.js";
import { ruleOf } from "./rules.js";
import { randomSeed } from "./settings.js";

/** @import { App } from "./app.js" */
/** @import { Counts, Neighborhood } from "./types.js" */

const HALVES = /** @type {const} */ (["birth", "survival"]);
const ENTRIES = ["preset", "rule", "states", "neighborhood", "size", "density", "seed"];

/** @param {App} app */
export function connectPanel(app) {
  /** @type {(id: string, action: (value: string) => unknown, type?: string) => void} */
  const on = (id, action, type = "change") =>
    element(id).addEventListener(type, () => {
      const { value } = control(id);
      if (ENTRIES.includes(id)) app.enter(() => action(value));
      else app.act(() => action(value));
    });
  const seed = () => String(app.session.settings.seed ?? randomSeed());

  for (const button of document.querySelectorAll("[data-command]")) {
    on(button.id, () => COMMANDS[button.id].action(app), "click");
  }
  on("preset", (preset) => app.open({ preset }));
  on("speed", (notch) => app.pace.set(Number(notch)), "input");
  on("view", (view) => app.viewpoint.setView(view));
  on("palette", (palette) => {
    app.viewpoint.palette = palette;
  });
  on("cut", (axis) => app.viewpoint.setCut(axis ? Number(axis) : null));
  on(
    "layer",
    (index) => app.viewpoint.setCut(app.viewpoint.cut?.axis ?? 2, Number(index)),
    "input",
  );
  on("rule", (rule) => app.changeRule(rule));
  on("states", (states) => editRule(app, () => ({ states: Number(states) })));
  on("neighborhood", (letter) =>
    editRule(app, () => ({ neighborhood: familyOf(app).find((it) => it.letter === letter) })),
  );
  on("size", (size) => app.reopen({ size }));
  on("density", (density) => app.reopen({ density, seed: seed() }));
  on("seed", (text) => app.reopen({ seed: text }));

  // After a click or an entry, Space and the other keys go to the world again.
  element("controls").addEventListener("click", ({ detail, target }) => {
    if (detail && target instanceof HTMLElement && target.matches("button, summary")) target.blur();
  });
  element("controls").addEventListener("keydown", ({ key, target }) => {
    const endings = target instanceof HTMLInputElement ? ["Enter", "Escape"] : ["Escape"];
    if (endings.includes(key) && target instanceof HTMLElement) target.blur();
  });

  // Typing in a menu picks from it, so a menu keeps the keys unless it was worked by a pointer.
  for (const menu of document.querySelectorAll("select")) {
    let isTyped = false;
    for (const type of ["pointerdown", "keydown"]) {
      menu.addEventListener(type, () => {
        isTyped = type === "keydown";
      });
    }
    menu.addEventListener("change", () => isTyped || menu.blur());
  }
  element("message").addEventListener("click", () => unsay());

  const keys = [
    ...Object.values(COMMANDS),
    { keys: ["arrows"], meaning: "pan or orbit; with Shift, pan" },
  ];
  element("keys").append(...keys.flatMap((it) => [made("dt", it.keys[0]), made("dd", it.meaning)]));
  control("speed").max = String(app.pace.speeds.length - 1);
  app.onChange = () => refresh(app);
  refresh(app);
  control("controls").disabled = false;
}

/** @type {(app: App) => Neighborhood[]} */
const familyOf = ({ archive, session }) =>
  archive.families[session.settings.scene.family ?? -1] ?? [];

/** @type {(app: App, change: (counts: Counts) => Partial<Counts>) => unknown} */
function editRule(app, change) {
  const { counts, size } = app.session.settings;
  return counts && app.changeRule(ruleOf({ ...counts, ...change(counts) }, size.length).text);
}

/**
 * A field that is being typed in is left alone.
 * @type {(id: string, value: string | number) => void}
 */
function fill(id, value) {
  if (!control(id).matches("input:not([type=range]):focus")) control(id).value = String(value);
}

/** @type {(id: string, options: string[][], chosen: string) => void} Options are values and labels. */
function offer(id, options, chosen) {
  const select = element(id);
  if (select.dataset.options !== String(options)) {
    select.dataset.options = String(options);
    select.replaceChildren(...options.map(([value, label = value]) => new Option(label, value)));
  }
  fill(id, chosen);
}

/** @param {App} app */
function refresh(app) {
  const { archive, session, viewpoint, pace } = app;
  const { settings } = session;
  const { scene, size } = settings;
  const isTitled = hasOwnTitle(session);
  setText("title", isTitled ? scene.title : session.isCleared ? "A drawing" : "A soup");
  setText("back", `Back to the ${scene.cells ? "pattern" : "first soup"}`);
  element("back-row").hidden = session.isOriginal;
  setText("adapter", `, and running on ${session.backend.name}`);
  setText("rule-name", settings.rule.text);
  setText("notes", isTitled ? scene.notes.join("\n") : "");
  setText("run", app.isRunning ? "Pause" : "Run");
  setText("speed-text", pace.text);
  setText("save-cells", rleCanHold(settings) ? "Save RLE" : "Save .npz");
  element("speed").ariaValueText = pace.text;
  fill("speed", pace.notch);
  for (const tool of ["move", "draw", "erase"])
    element(tool).ariaPressed = String(app.tool === tool);
  element("screen").classList.toggle("drawing", app.tool !== "move");
  element("orbit").ariaPressed = String(viewpoint.isSpinning);
  control("orbit").disabled = viewpoint.view === "flat";

  offer(
    "preset",
    archive.scenes.map((it) => [it.name, `${it.name} (${it.isLine ? 1 : it.size.length}D)`]),
    scene.link ? "" : scene.name,
  );
  offer(
    "view",
    viewpoint.views.map((name) => [name]),
    viewpoint.view,
  );
  offer(
    "palette",
    [["", "the scene's"], ...Object.keys(archive.palettes).map((name) => [name])],
    viewpoint.palette,
  );
  element("view-field").hidden = viewpoint.views.length === 1;
  element("cut-field").hidden = size.length === 2;
  const layers = size[viewpoint.cut?.axis ?? 2] ?? 1;
  control("layer").max = String(layers - 1);
  fill("cut", viewpoint.cut?.axis ?? "");
  fill("layer", viewpoint.cut?.index ?? layers >> 1);

  element("size-field").hidden = !scene.resizable;
  fill("size", size.join("x"));
  fill("density", settings.density);
  fill("seed", settings.seed ?? "");
  element("rule-section").hidden = !settings.counts;
  if (settings.counts) refreshRule(app, settings.counts);
}

/** @type {(app: App, counts: Counts) => void} */
function refreshRule(app, counts) {
  const { neighbors, letter } = counts.neighborhood;
  fill("rule", app.session.settings.rule.text);
  fill("states", counts.states);
  const named = familyOf(app).map((it) => [
    it.letter,
    `${it.neighbors} neighbours${it.tiling === "hexagons" ? ", hexagonal" : ""}`,
  ]);
  offer("neighborhood", named, letter);
  for (const half of HALVES) {
    const group = element(half);
    if (group.children.length !== neighbors + 1) {
      group.replaceChildren(
        ...Array.from({ length: neighbors + 1 }, (_, count) => tick(app, half, count)),
      );
    }
    for (const [count, button] of [...group.children].entries()) {
      button.ariaPressed = counts[half].get(count) ? "mixed" : String(counts[half].has(count));
    }
  }
}

/** @type {(app: App, half: "birth" | "survival", count: number) => HTMLElement} */
function tick(app, half, count) {
  const button = made("button", String(count));
  const toggled = (/** @type {Counts} */ counts) => {
    const others = new Map(counts[half]);
    return { [half]: others.delete(count) ? others : others.set(count, "") };
  };
  button.addEventListener("click", () => app.enter(() => editRule(app, toggled)));
  return button;
}
