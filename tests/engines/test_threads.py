"""Worlds on several threads, and forks beside them."""

import os
import subprocess
import sys

import pytest

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
FORKING = """
import os, signal, threading, time, warnings
warnings.simplefilter("ignore")
def in_a_child(work):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            print(work(), flush=True)
        except cw.CellwrightError as error:
            print(error, flush=True)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0, "the child hung"
"""


def printed_by(script):
    command = [sys.executable, "-c", f"import cellwright as cw\n{script}"]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_threads_that_compile_the_same_rule_at_once_leave_garbage_that_can_be_freed():
    script = """
import gc
from concurrent.futures import ThreadPoolExecutor
def population(_):
    world = cw.World(cw.load("gosper-gun"))
    world.step(2**30)
    return world.population
print(len(set(ThreadPoolExecutor(8).map(population, range(8)))))
gc.collect()
cw.World(cw.soup((9, 9)), "B36/S23").step()
"""
    assert printed_by(script) == "1\n"


def test_a_program_in_a_cycle_is_freed_safely():
    script = """
import gc
from llvmlite import ir
from cellwright.compiler.native import code, program, targets
for number in range(3):
    function = code.Code(module := ir.Module(), "answer", 0)
    function.finish(function.value(number))
    compiled = program.Program(module, targets.host_target())
    print(compiled.function("answer")())
    compiled.cycle = compiled
    del compiled
    gc.collect()
"""
    assert printed_by(script).split() == ["0", "1", "2"]


@needs_fork
def test_a_fork_while_another_thread_loads_and_compiles():
    script = """
def compile_rules():
    for number in range(1, 10**9):
        births = "".join(str(n + 1) for n in range(8) if number % 255 + 1 >> n & 1)
        cw.World(cw.soup((64, 64)), f"B{births}/S23", engine="cpu").step()
def pentomino():
    world = cw.World(cw.parse("b2o$2o$bo!"), engine="cpu")
    world.step(1103)
    return world.population
threading.Thread(target=compile_rules, daemon=True).start()
for turn in range(8):
    time.sleep(0.037 * (turn + 1))
    in_a_child(pentomino)
os._exit(0)
"""
    assert printed_by(FORKING + script).split() == ["116"] * 8


@needs_fork
def test_a_world_that_another_thread_was_stepping_at_a_fork_raises_in_the_child():
    script = """
busy, idle = (cw.World(cw.soup((64, 64), 1)) for _ in range(2))
threading.Thread(target=busy.step, args=(10**15,), daemon=True).start()
while not busy.generation:
    time.sleep(0.01)
in_a_child(lambda: busy.population)
in_a_child(lambda: idle.population)
os._exit(0)
"""
    refusal, population = printed_by(FORKING + script).splitlines()
    assert "another thread was using this world" in refusal
    assert population == "4096"


@needs_fork
@pytest.mark.parametrize(
    "stall",
    [
        "sys.meta_path.insert(0, Finder('tomllib'))",
        "sys.meta_path.insert(0, Finder('psutil'))",
        "cw.formats.source._check_size = lambda *_: pause()",
    ],
    ids=["tomllib", "psutil", "text"],
)
def test_a_fork_while_another_thread_reads_a_file(stall):
    script = f"""
import importlib.machinery, sys
paused, parent = threading.Event(), os.getpid()
def pause():
    if os.getpid() == parent and not paused.is_set():
        paused.set()
        time.sleep(0.5)
class Finder(str):
    def find_spec(self, name, *_):
        if name == self:
            spec = importlib.machinery.PathFinder.find_spec(name)
            execute = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (pause(), execute(module))
            return spec
def gun():
    cw.base.memory.available()
    return cw.load("gosper-gun").population
{stall}
threading.Thread(target=gun, daemon=True).start()
assert paused.wait(60)
in_a_child(gun)
"""
    assert printed_by(FORKING + script) == "36\n"
