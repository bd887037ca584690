"""A page goes on in WebAssembly when WebGPU fails, and says so if it cannot run at all."""

import pytest
from pages import WITHOUT_WEBGPU, reference
from playwright.sync_api import expect

import cellwright as cw

SOUP = "--size", "20x16", "--seed", 1
KEEP_DEVICE = """if (navigator.gpu) {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function () {
        return (window.device = await request.call(this));
    };
}"""
FAILURES = {
    "no adapter": "GPU.prototype.requestAdapter = async () => null",
    "no device": "GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error('busy'))",
    "a bad shader": """const create = GPUDevice.prototype.createShaderModule;
        GPUDevice.prototype.createShaderModule = function ({ code }) {
            return create.call(this, { code: code.replace("fn advance_strip", "fn") });
        }""",
}


def expect_fallback(visit):
    expect(visit.page.locator("#adapter")).to_contain_text("without WebGPU")
    expect(visit.page.locator("#message")).to_be_hidden()


@pytest.mark.parametrize("failure", FAILURES)
def test_a_page_runs_where_webgpu_fails(own_visit, exported, failure):
    visit, world = own_visit, reference(cw.soup((16, 20), seed=1))
    visit.page.add_init_script(f"if (navigator.gpu) {{ {FAILURES[failure]} }}")
    visit.open(exported(*SOUP))
    visit.step(5)
    expect_fallback(visit)
    world.step(5)
    visit.assert_shows(world)


def test_a_lost_device_loses_neither_edits_nor_generations(own_visit, exported):
    visit = own_visit
    visit.page.add_init_script(KEEP_DEVICE)
    visit.open(exported(*SOUP))
    visit.step(3)
    visit.enter("rule", "B36/S23")
    visit.press("Enter", "v")  # flip a cell, and take a view that needs a GPU
    visit.step(4)
    world = reference(cw.load(visit.saved()))
    visit.page.evaluate("device.destroy()")
    expect_fallback(visit)
    visit.assert_shows(world)
    assert (visit.picture()[..., 0] > 128).sum() == 100 * world.population
    visit.step(4)
    world.step(4)
    visit.assert_shows(world)


def test_without_either_there_is_a_picture(own_visit, exported):
    visit = own_visit
    visit.page.add_init_script(f"{WITHOUT_WEBGPU}; delete window.WebAssembly")
    visit.open(exported("glider"))
    visit.expect_message("Chrome, Edge, Safari and Firefox")
    expect(visit.page.locator("#poster")).to_be_visible()
    assert visit.page.locator("#poster").evaluate("image => image.naturalWidth") > 0
    expect(visit.page.locator("#stage")).to_have_css("background-color", "rgb(0, 0, 0)")
    visit.expect_text("population", 5)
