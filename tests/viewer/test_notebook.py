"""The widget in a JupyterLab on this machine, in Chromium."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest
from pages import CHROMIUM, FLAGS, PATIENCE
from playwright.sync_api import expect, sync_playwright

from cellwright.viewer import theme

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium"),
    pytest.mark.skipif(not find_spec("jupyterlab"), reason="needs JupyterLab"),
]

WIDTH, HEIGHT = 600, 160  # of the picture
SETUP = f"""
import gc, ipywidgets, cellwright as cw
from ipywidgets.widgets.widget import _instances as open_widgets
from cellwright.viewer import notebook_widget
notebook_widget.FRAMES_A_SECOND, notebook_widget.SLEEP_SECONDS = 2, 1
def glider(): return cw.World(cw.load("glider"), shape=(8, 8), engine="reference")
def show(world): return world.show(resolution=({WIDTH}, {HEIGHT}))
def alive(name): gc.collect(); return sum(type(it).__name__ == name for it in gc.get_objects())
"""
# It asks no other site for news, updates or extensions.
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
    "--ServerApp.tornado_settings={'page_config_data': {'buildAvailable': False}}",
    "--ServerApp.log_level=ERROR",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
RUN = f"""async ([index, source]) => {{
    const notebook = {NOTEBOOK}.content;
    notebook.activeCellIndex = index;
    notebook.activeCell.model.sharedModel.setSource(source);
    await jupyterapp.commands.execute("notebook:run-cell");
}}"""
EVALUATE = f"""async expression => {{
    const request = {{ code: "", silent: true, user_expressions: {{ it: expression }} }};
    const reply = await {NOTEBOOK}.sessionContext.session.kernel.requestExecute(request).done;
    return reply.content.user_expressions.it;
}}"""
CONTRAST = f"""image => {{
    const width = image.naturalWidth - {theme.PANEL_WIDTH};
    if (width < 1) return 0;
    const context = new OffscreenCanvas(width, {HEIGHT}).getContext("2d");
    context.drawImage(image, 0, 0);
    const reds = context.getImageData(0, 0, width, {HEIGHT}).data.filter((_, at) => at % 4 == 0);
    return reds.sort().at(-1) - reds[0];
}}"""


def until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.4)
    return found


class Lab:
    """A notebook with three cells."""

    def __init__(self, page):
        self.page, self.widgets = page, page.locator("img.renderview-view")

    def wait_for_kernel(self):
        kernel = f"{NOTEBOOK}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus == 'connected'")

    def run(self, index, source):
        self.page.evaluate(RUN, [index, source])

    def value(self, expression):
        reply = self.page.evaluate(EVALUATE, f"__import__('json').dumps({expression})")
        assert reply["status"] == "ok", reply
        return json.loads(reply["data"]["text/plain"][1:-1])

    def reload(self):
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        self.page.reload()
        self.wait_for_kernel()

    def wait_for_picture(self, number=0):
        """White cells on black, and not the grey of a widget that has had no frame."""
        until(lambda: self.widgets.nth(number).evaluate(CONTRAST) > 240)

    def press(self, key, number=0):
        self.widgets.nth(number).click(position={"x": 5, "y": 5})
        expect(self.page.locator(".renderview-wrapper").nth(number)).to_contain_class("has-focus")
        self.page.keyboard.press(key)

    def wait_until_running(self):
        first = self.value("world.generation")
        until(lambda: self.value("world.generation") > first + 2)

    def wait_until_paused(self):
        def stands_still():
            first = self.value("world.generation")
            time.sleep(1.5)
            return self.value("world.generation") == first

        until(stands_still)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    cell = {"cell_type": "code", "source": "", "metadata": {}, "outputs": [], "execution_count": 0}
    notebook = {
        "cells": [cell | {"id": name} for name in "abc"],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    (folder / "it.ipynb").write_text(json.dumps(notebook))
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(names, str(folder / "own")) | {"JUPYTER_TOKEN": token}
    words = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(words, cwd=folder, env=environment) as server:
        try:
            [file] = until(
                lambda: [it for it in folder.glob("own/jpserver-*.json") if it.read_text()]
            )
            port = json.loads(file.read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/it.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def shared_lab(address):
    with sync_playwright() as playwright:
        quiet = [flag for flag in FLAGS if flag.startswith(("--disable", "--no"))]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(PATIENCE)
        page.on("dialog", lambda it: it.accept())
        page.goto(address)
        (lab := Lab(page)).wait_for_kernel()
        lab.run(2, SETUP)
        yield lab


@pytest.fixture
def lab(shared_lab):
    yield shared_lab
    # rendercanvas puts a frame's exceptions in an output of its own.
    assert shared_lab.value("list(__import__('rendercanvas').anywidget.out_widget.outputs)") == []
    expect(shared_lab.page.locator(".jp-RenderedText[data-mime-type$='stderr']")).to_have_count(0)
    for index in (0, 1):
        shared_lab.run(index, "pass")


def test_it_comes_back_after_a_reload_whether_it_runs_or_was_quit(lab):
    lab.run(0, "show(glider())")
    lab.wait_for_picture(0)
    lab.press("Control+q", 0)
    lab.run(1, "show(world := glider())")
    lab.wait_for_picture(1)
    lab.reload()
    lab.wait_for_picture(0)
    lab.wait_for_picture(1)
    lab.wait_until_running()
    lab.press("Control+c", 0)
    clipboard = lab.page.get_by_role("textbox", name="Clipboard").first
    expect(clipboard).to_have_value(re.compile("rule = B3/S23"))


def test_it_fits_its_cell(lab):
    lab.run(0, "show(glider())")
    lab.wait_for_picture()
    output = lab.page.locator(".jp-OutputArea-output", has=lab.widgets)
    for width in (1024, 1600, 1280):
        lab.page.set_viewport_size({"width": width, "height": 900})
        until(lambda: lab.widgets.evaluate("it => Math.abs(it.naturalWidth - it.width) < 2"))
        room, widget = output.bounding_box(), lab.widgets.bounding_box()
        assert widget["x"] + widget["width"] <= room["x"] + room["width"]
        assert widget["width"] > min(WIDTH + theme.PANEL_WIDTH, room["width"]) - 20
        assert lab.page.locator(".widget-vbox").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_it_is_freed_when_its_cell_runs_again_and_sleeps_when_its_output_is_cleared(lab):
    counts = []
    for _ in range(2):
        lab.run(0, "show(glider())")
        lab.wait_for_picture()
        counts.append(
            lab.value("[*map(alive, ['Window', 'Viewer', 'GPUTexture']), len(open_widgets)]")
        )
    assert counts[0] == counts[1]
    assert counts[0][:2] == [1, 1]
    lab.page.evaluate("jupyterapp.commands.execute('notebook:clear-cell-output')")
    until(lambda: lab.value("alive('Window')") == 0)
    lab.run(1, "_")
    lab.wait_for_picture()


def test_two_widgets_of_one_world_pause_together(lab):
    lab.run(0, "show(world := glider())")
    lab.run(1, "show(world)")
    lab.wait_for_picture(1)
    lab.wait_until_running()
    lab.press("Space", 1)
    lab.wait_until_paused()
    lab.press("Space", 0)
    lab.wait_until_running()


def test_it_appears_once_wherever_it_is_in_the_cell(lab):
    lines = ["display(show(glider()))", "display(ipywidgets.VBox([show(glider())]))"]
    lab.run(0, "\n".join(["show(glider())", *lines, "show(glider())"]))
    lab.wait_for_picture(3)
    expect(lab.widgets).to_have_count(4)
