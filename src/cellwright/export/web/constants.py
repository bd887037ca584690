"""The constants that a page's scripts share with Python. A script reads one as `shared.NAME`."""

from cellwright.cells import soup
from cellwright.engines.gpu import layout, plan, sources
from cellwright.export.web import fitting
from cellwright.export.web.archive import Json
from cellwright.render import director, frame, handling, hexagons, lattices, look, shot, views
from cellwright.rules.notations import counts

NAMES = {
    counts: "MOST_STATES",
    director: "CENTRING CRISP_LOSS CUBES_NEARER LEAST_GLOBE_HEIGHT LEAST_MARGIN LEAST_SIDE "
    "LEAST_SURVEYED NARROWING SURVEY_SIDE WIDENING",
    fitting: "BINDING_BYTES LONGEST_SIDE",
    frame: "HEXAGON_LINE_SCALES LIGHT_PITCH LIGHT_YAW LINE_SCALES OUTSIDE_SHADE "
    "RADIUS_PER_DIAGONAL",
    handling: " ".join(filter(str.isupper, vars(handling))),
    lattices: "CUBES_HORIZON FLAT_SAMPLES_A_PIXEL MOST_SAMPLES MOST_VOXELS_A_SIDE",
    layout: "SURVEY_WORDS",
    look: "MOST_PIXELS_A_SIDE",
    plan: "INVOCATIONS_WANTED LONGEST_STRIP",
    shot: "LEAST_PAN_SLOPE LENS NEAREST_SPAN SPHERE_RADIUS",
    soup: "MIX_ROUNDS",
    sources: "GROUP_SIZE MOST_GROUPS SURVEY_ROWS WINDOW_WORDS",
    views: "DEPTH_FORMAT",
}


def shared() -> Json:
    found = {name: getattr(it, name) for it, names in NAMES.items() for name in names.split()}
    return found | {"ROW_HEIGHT": float(hexagons.ROW_HEIGHT)}  # JSON has no fractions
