"""An exported page in Chromium: beside the native gpu engine, and without WebGPU beside a loop."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import Unavailable, engine_rate
from cellwright.base import device
from cellwright.base.box import size_text
from cellwright.export import web
from cellwright.scene import Scene, presets

WORLDS = (("B3/S23", (2048, 2048), 0.5), ("2,6,9/4,6,8-9/12/M", (96, 96, 96), 0.15))
PICTURE, PANEL_WIDTH = (320, 240), 340
DESKTOP = (940, 720)
SIDE = 1024
WARMING_SECONDS, SECONDS = 3, 4
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
FLAGS = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", *OFFLINE]
WITHOUT_A_GPU = ["--use-vulkan=swiftshader", "--use-angle=swiftshader"]
# Waits for the counter to change, so that both readings are at the end of a batch.
READING = """() => new Promise((resolve) => {
    const counter = document.getElementById("generation");
    const read = () => resolve([Number(counter.textContent), performance.now() / 1000]);
    new MutationObserver(read).observe(counter, { childList: true });
})"""
COUNT_FRAMES = """async (seconds) => {
    let frames = 0;
    const draw = CanvasRenderingContext2D.prototype.putImageData;
    CanvasRenderingContext2D.prototype.putImageData = function (...given) {
        frames++;
        return draw.apply(this, given);
    };
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    return frames / seconds;
}"""
# Life on a torus, as one would write it by hand. It draws nothing.
BYTE_LOOP = """([side, seconds]) => {
    let cells = Uint8Array.from({ length: side * side }, () => Math.random() < 0.5);
    let next = new Uint8Array(side * side);
    function step(cells, next) {
        for (let y = 0; y < side; y++) {
            const [up, row, down] = [y + side - 1, y, y + 1].map((it) => (it % side) * side);
            for (let x = 0; x < side; x++) {
                const left = x ? x - 1 : side - 1;
                const right = x + 1 < side ? x + 1 : 0;
                const count = cells[up + left] + cells[up + x] + cells[up + right]
                    + cells[row + left] + cells[row + right]
                    + cells[down + left] + cells[down + x] + cells[down + right];
                next[row + x] = (count | cells[row + x]) === 3;
            }
        }
    }
    let generations = 0;
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; generations++) {
        step(cells, next);
        [cells, next] = [next, cells];
    }
    return generations / seconds;
}"""


def lines() -> Iterator[str]:
    adapter = device.best_adapter()
    yield f"native adapter: {adapter.name} ({adapter.backend})"
    for number, (rule, shape, density) in enumerate(WORLDS):
        with opened(Scene.of(rule=rule, size=size_text(shape), density=density, seed=1)) as page:
            name, ours = page.text_content("#adapter").rpartition(" on ")[2], flat_out(page)
        if not number:
            yield f"page's adapter: {name}, drawing {size_text(PICTURE[::-1])} pixels as it runs"
        native = engine_rate(shape, rule, "gpu", density=density) / math.prod(shape)
        work = f"{rule} {size_text(shape)}"
        yield f"{work:<32}page {ours:7.0f}  native {native:7.0f} generations a second"
    yield from without_webgpu()


def without_webgpu() -> Iterator[str]:
    yield f"without WebGPU, drawing {size_text(DESKTOP[::-1])} pixels:"
    with opened(Scene.of(size=f"{SIDE}x{SIDE}", seed=1), DESKTOP, webgpu=False) as page:
        ours = flat_out(page)
        page.goto("about:blank")
        loop = page.evaluate(BYTE_LOOP, [SIDE, SECONDS])
    work = f"B3/S23 {SIDE}x{SIDE}"
    yield f"{work:<32}page {ours:7.0f}  a loop {loop:7.0f} generations a second  {ours / loop:.0f}x"
    with opened(presets()["builder-decay"], DESKTOP, webgpu=False) as page:
        rates = [page.evaluate(COUNT_FRAMES, SECONDS) for _ in range(4)]
        size = len(page.content().encode()) // 1000
    yield f"{'builder-decay':<32}{min(rates):.0f} to {max(rates):.0f} frames a second, {size} KB"


@contextmanager
def opened(scene: Scene, picture: tuple[int, int] = PICTURE, webgpu: bool = True) -> Iterator[Page]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise Unavailable("it needs Chromium")
    flags = FLAGS + (WITHOUT_A_GPU if device.best_adapter().software else [])
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        web.export(scene, path := Path(folder) / "page.html")
        browser = playwright.chromium.launch(
            executable_path=chromium, args=flags if webgpu else OFFLINE
        )
        page = browser.new_page(viewport={"width": picture[0] + PANEL_WIDTH, "height": picture[1]})
        if not webgpu:
            page.add_init_script("delete Navigator.prototype.gpu")
        page.goto(path.as_uri())
        page.wait_for_selector("#canvas:visible, #message:visible")
        if message := page.text_content("#message"):
            raise Unavailable(message)
        yield page


def flat_out(page: Page) -> float:
    """Generations a second."""
    page.fill("#speed", page.get_attribute("#speed", "max"))
    page.wait_for_timeout(1000 * WARMING_SECONDS)
    first, began = page.evaluate(READING)
    page.wait_for_timeout(1000 * SECONDS)
    last, ended = page.evaluate(READING)
    return (last - first) / (ended - began)
