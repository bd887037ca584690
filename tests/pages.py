"""Open exported pages in Chromium, and work them as a visitor would."""

import shutil

import numpy as np
from playwright.sync_api import expect

import cellwright as cw

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# With any of the first four left out, there is no adapter, or presenting loses the device.
FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
WITHOUT_WEBGPU = "delete Navigator.prototype.gpu"
PATIENCE = 90_000  # milliseconds
# All at once, so that no picture is drawn between the steps.
CLICK_STEP = "count => { while (count--) document.getElementById('step').click(); }"
FRAMES = "async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame); }"
expect.set_options(timeout=PATIENCE)


def reference(source, rule=None, **options):
    return cw.World(source, rule, engine="reference", **options)


def file_of(world, folder):
    world.save(path := folder / "start.npz")
    return path


class Visit:
    """One tab. `faults` gathers its console errors and its requests for anything but itself."""

    def __init__(self, page, folder):
        self.page, self.folder, self.faults = page, folder, []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda it: it.type == "error" and self.faults.append(it.text))
        page.on("request", self._note)

    def _note(self, request):
        if not request.url.startswith((self.folder.as_uri(), "data:", "blob:")):
            self.faults.append(request.url)

    def open(self, path, address=""):
        """If only the address changes, the page stays loaded."""
        self.page.goto(path.as_uri() + address)
        self.page.wait_for_selector("#canvas:visible, #message:visible")
        self.page.evaluate("for (const it of document.querySelectorAll('details')) it.open = true")

    def expect_text(self, name, text):
        expect(self.page.locator(f"#{name}")).to_have_text(str(text))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enter(self, name, text):
        self.page.fill(f"#{name}", str(text))
        self.press("Enter")

    def step(self, generations):
        goal = int(self.page.text_content("#generation")) + generations
        self.press("n")
        self.page.evaluate(CLICK_STEP, generations - 1)
        self.expect_text("generation", goal)

    def saved(self, key="w"):
        with self.page.expect_download() as download:
            self.press(key)
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        return path

    def cells(self):
        return reference(cw.load(self.saved())).to_numpy()

    def expect_message(self, text):
        expect(self.page.locator("#message")).to_contain_text(text)

    def rest(self):
        """Wait until all that was asked for has been done."""
        self.page.evaluate(FRAMES)

    def assert_shows(self, world):
        self.expect_text("generation", world.generation)
        np.testing.assert_array_equal(self.cells(), world.to_numpy())
        self.expect_text("population", world.population)

    def picture(self):
        from PIL import Image

        with Image.open(self.saved("i")) as image:
            return np.asarray(image.convert("RGB")).astype(int)
