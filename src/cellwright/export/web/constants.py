"""The constants that a page's scripts share with Python. A script reads one as `shared.NAME`."""

from cellwright.cells import soup
from cellwright.engines.gpu import layout, plan, sources
from cellwright.export.web import fitting, spellings
from cellwright.export.web.archive import Json
from cellwright.render import director, frame, handling, lattices, look, shot, views
from cellwright.render.geometry import GEOMETRIES, Geometry
from cellwright.rules.notations import counts
from cellwright.scene import scene

LONGEST_LINK = 2000  # characters of an address that holds a pattern; mail and chat cut longer ones

NAMES = {
    counts: "MOST_STATES",
    director: "CENTRING CRISP_LOSS CUBES_NEARER LEAST_GLOBE_HEIGHT LEAST_MARGIN LEAST_SIDE "
    "LEAST_SURVEYED NARROWING SURVEY_SIDE WIDENING",
    fitting: "BINDING_BYTES LARGEST_GROWN_SIDE LONGEST_SIDE ROOM SIDE_MULTIPLE",
    frame: "LIGHT_PITCH LIGHT_YAW OUTSIDE_SHADE RADIUS_PER_DIAGONAL",
    handling: " ".join(filter(str.isupper, vars(handling))),
    lattices: "CUBES_HORIZON FLAT_SAMPLES_A_PIXEL MOST_SAMPLES MOST_VOXELS_A_SIDE",
    layout: "SURVEY_WORDS",
    look: "MOST_PIXELS_A_SIDE",
    plan: "INVOCATIONS_WANTED LONGEST_STRIP",
    scene: "SOUP_DENSITY",
    shot: "LEAST_PAN_SLOPE LENS NEAREST_SPAN SPHERE_RADIUS",
    soup: "MIX_ROUNDS",
    sources: "GROUP_SIZE MOST_GROUPS SURVEY_ROWS WINDOW_WORDS",
    views: "DEPTH_FORMAT",
}


def shared() -> Json:
    found = {name: getattr(it, name) for it, names in NAMES.items() for name in names.split()}
    found |= spellings.shared() | {"LONGEST_LINK": LONGEST_LINK}
    return found | {"GEOMETRIES": {key.name: _geometry(it) for key, it in GEOMETRIES.items()}}


def _geometry(geometry: Geometry) -> Json:
    return {
        "tiling": geometry.tiling.name,
        "period": geometry.tiling.period,
        "number": geometry.number,
        "lineScales": geometry.line_scales,
        "rowHeight": float(geometry.row_height),  # JSON has no fractions
        "columnWidth": float(geometry.column_width),
        "slant": float(geometry.slant),
    }
