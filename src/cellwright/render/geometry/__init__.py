"""Where the cells of each tiling lie in the flat view."""

from cellwright.render.geometry.base import Extent, Geometry
from cellwright.render.geometry.hexagons import HEXAGONS
from cellwright.render.geometry.squares import SQUARES
from cellwright.render.geometry.triangles import TRIANGLES
from cellwright.rules.tilings import BLOCKS, CHECKS

__all__ = ["GEOMETRIES", "HEXAGONS", "SQUARES", "TRIANGLES", "Extent", "Geometry"]

GEOMETRIES = {it.tiling: it for it in (SQUARES, HEXAGONS, TRIANGLES)}
GEOMETRIES |= dict.fromkeys((BLOCKS, CHECKS), SQUARES)
