"""An exported page running flat out in Chromium, beside the native gpu engine."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import Unavailable, engine_rate
from cellwright.base import device
from cellwright.base.box import size_text
from cellwright.export import web
from cellwright.scene import Scene

WORLDS = (("B3/S23", (2048, 2048), 0.5), ("2,6,9/4,6,8-9/12/M", (96, 96, 96), 0.15))
PICTURE, PANEL_WIDTH = (320, 240), 340
WARMING_SECONDS, SECONDS = 3, 4
FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
WITHOUT_A_GPU = ["--use-vulkan=swiftshader", "--use-angle=swiftshader"]
# Waits for the counter to change, so that both readings are at the end of a batch.
READING = """() => new Promise((resolve) => {
    const counter = document.getElementById("generation");
    const read = () => resolve([Number(counter.textContent), performance.now() / 1000]);
    new MutationObserver(read).observe(counter, { childList: true });
})"""


def lines() -> Iterator[str]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise Unavailable("it needs Chromium")
    adapter = device.best_adapter()
    flags = FLAGS + (WITHOUT_A_GPU if adapter.software else [])
    yield f"native adapter: {adapter.name} ({adapter.backend})"
    for number, (rule, shape, density) in enumerate(WORLDS):
        scene = Scene.of(rule=rule, size=size_text(shape), density=density, seed=1)
        name, ours = page_rate(scene, chromium, flags)
        if not number:
            yield f"page's adapter: {name}, drawing {size_text(PICTURE[::-1])} pixels as it runs"
        native = engine_rate(shape, rule, "gpu", density=density) / math.prod(shape)
        work = f"{rule} {size_text(shape)}"
        yield f"{work:<32}page {ours:7.0f}  native {native:7.0f} generations a second"


def page_rate(scene: Scene, chromium: str, flags: list[str]) -> tuple[str, float]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        web.export(scene, path := Path(folder) / "page.html")
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_page(viewport={"width": PICTURE[0] + PANEL_WIDTH, "height": PICTURE[1]})
        page.goto(path.as_uri())
        page.wait_for_selector("#canvas:visible, #message:visible")
        if message := page.text_content("#message"):
            raise Unavailable(message)
        page.fill("#speed", page.get_attribute("#speed", "max"))
        page.wait_for_timeout(1000 * WARMING_SECONDS)
        first, began = page.evaluate(READING)
        page.wait_for_timeout(1000 * SECONDS)
        last, ended = page.evaluate(READING)
        name = page.text_content("#adapter").rpartition(" on ")[2]
        return name, (last - first) / (ended - began)
