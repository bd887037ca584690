"""One generation of a rule table: every cell walks down the tree, unless all around it is empty."""

import functools
import operator

import numpy as np
from numpy.typing import NDArray

from cellwright.compiler.emitters.formula_wasm import LANES
from cellwright.export.web.wasm.spread import Spread
from cellwright.rules.families.table import Table


def emit(rule: Table, spread: Spread) -> NDArray[np.uint32]:
    code, offsets = spread.code, [dy * spread.pitches[0] + dx for dy, dx in rule.offsets]
    with spread.rows(code) as row:
        source, target = (it + spread.offset(row) for it in (spread.source, spread.target))
        with code.loop(0, spread.width, LANES) as first:
            spread.store(target, first, code.value(0, "i8x16"))
            around = ((source + first + it).load("i8x16") for it in dict.fromkeys(offsets))
            anything = code.result("i32", "v128.any_true", functools.reduce(operator.or_, around))
            with (
                code.when(anything | int(rule.fills_the_void)),
                code.loop(first, (first + LANES).at_most(spread.width)) as x,
            ):
                cell, node = source + x, code.value(len(rule.nodes) - 1)
                for offset in offsets:
                    node = (node * rule.states + (cell + offset).load(name="load8_u") << 2).load()
                (target + x).store(node, "store8")
    return rule.nodes
