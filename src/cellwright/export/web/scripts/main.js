// Start the page, and say so if it cannot start or go on.
import { App } from "./app.js";
import { openArchive } from "./archive.js";
import { listenToKeys } from "./commands.js";
import { control, element, say } from "./dom.js";
import { readAddress } from "./link.js";
import { listenForPatterns } from "./opening.js";
import { connectPanel } from "./panel.js";
import { listenToPointers } from "./pointer.js";
import { Refusal } from "./refusal.js";

/** @param {boolean} isLive */
function showWorld(isLive) {
  element("screen").hidden = !isLive;
  element("poster").hidden = isLive;
}

/** @param {Error} error */
function fail(error) {
  showWorld(false);
  control("controls").disabled = true;
  if (error instanceof Refusal) return say(error.message);
  say(`The world has stopped: ${error.message.slice(0, 300)}`);
  console.error(error);
}

async function start() {
  const starting = openArchive(element("archive").textContent ?? "").then(App.start);
  const ready = starting.then((app) => {
    const follow = () => app.enter(() => app.open(readAddress()));
    if (location.hash) follow();
    addEventListener("hashchange", follow);
    return app;
  });
  // Keys count from the moment that the counters show, and wait for the world.
  listenToKeys((action) =>
    ready.then(
      (app) => app.act(() => action(app)),
      () => {},
    ),
  );
  document.body.classList.remove("loading");
  const app = await ready;
  connectPanel(app);
  listenToPointers(app);
  if (app.archive.hosts.length) listenForPatterns(app);
  await app.run(() => showWorld(true));
}

start().catch(fail);
