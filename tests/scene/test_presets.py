"""Each preset does what its description says."""

import numpy as np
import pytest

import cellwright as cw
from cellwright.cli import main
from cellwright.scene import Scene, presets

GRID = 96**3
CLAIMS = {}


def claim(*names):
    def register(check):
        CLAIMS.update(dict.fromkeys(names, check))
        return check

    return register


def at(world, generation):
    world.step(generation - world.generation)
    return world.to_numpy()


def extent(cells):
    return int(np.ptp(np.argwhere(cells), axis=0).max()) + 1


def changes(world):
    return np.count_nonzero(world.to_numpy() != at(world, world.generation + 1))


def roughness(cells):
    """The share of the non-zero cells that have an empty one to their right."""
    full = cells != 0
    return np.count_nonzero(full[..., :-1] & ~full[..., 1:]) / np.count_nonzero(full)


@claim("life", "cubes", "sphere")
def life_on_a_torus(world, scene):
    assert (str(world.rule), world.boundary) == ("B3/S23", "wrap")
    assert scene.look.view == scene.name.replace("life", "flat")
    assert np.array_equal(world.to_numpy(), cw.soup(world.shape, seed=seed(world)).to_numpy())


def seed(world):
    return world.snapshot().seed


@claim("vga")
def centred_on_the_screen(world, scene):
    assert (world.shape, world.boundary) == ((118, 158), "dead")
    cells = np.kron(world.to_numpy(), np.full((4, 4), 255))
    assert 0.45 < np.count_nonzero(cells) / cells.size < 0.55
    look = {name: it for name, it in vars(scene.look).items() if it is not None}
    assert np.array_equal(world.render(**look).convert("L"), np.pad(cells, 4))


@claim("glider")
def glides(world, _):
    assert np.array_equal(at(world, 0), at(world, 4))
    assert world.position == (1, 1)


@claim("gosper-gun")
def fires(world, _):
    assert world.populations(90)[::30].tolist() == [36, 41, 46, 51]


@claim("r-pentomino", "acorn")
def settles(world, scene):
    first, generation, last = {"r-pentomino": (5, 1103, 116), "acorn": (7, 5206, 633)}[scene.name]
    counts = world.populations(generation + 20)
    assert (counts[0], set(counts[generation:])) == (first, {last})
    assert counts[generation - 1] != last


@claim("snowflake")
def grows_a_flake(world, _):
    before, cells = at(world, 19), at(world, 20)
    assert cells[1:-1, 1:-1][before == 1].all()
    y, x = (np.argwhere(cells) - 20).T
    assert cells.shape == (41, 41)
    assert cells[20 + x, 20 + x - y].all()  # a sixth of a turn


@claim("wireworld")
def reaches_every_tip(world, _):
    heads = {n: np.count_nonzero(at(world, n)[:43:6, ::6] == 1) for n in range(120)}
    assert {n: count for n, count in heads.items() if count} == {89: 128, 101: 128, 113: 128}


@claim("builder-decay", "builder-1", "pyroclastic", "coral", "678-678")
def reaches_the_walls(world, scene):
    generation = int(scene.description.partition("generation ")[2].partition(",")[0])
    assert extent(at(world, generation // 2)) < 96 == extent(at(world, generation))
    assert roughness(world.to_numpy()) > 0.1
    assert changes(world) > world.population / 2


@claim("builder-shader")
def denser_than_builder_decay(world, _):
    other = cw.World(cw.load("builder-decay"))
    assert np.array_equal(world.to_numpy(), other.to_numpy())
    assert extent(other.to_numpy()) == 33
    assert (str(other.rule), other.boundary) == ("2,6,9/4,6,8-9/12/M", "dead")
    assert np.count_nonzero(at(world, 100)) > 2 * np.count_nonzero(at(other, 100))


@claim("445")
def flares(world, _):
    counts = world.populations(40)
    assert counts.max() > 3 * counts[0] > 6 * counts[-1] > 0
    assert extent(world.to_numpy()) == 96


@claim("amoeba")
def swells(world, _):
    assert roughness(at(world, 100)) < 0.3
    assert np.count_nonzero(at(world, 200)) > 0.8 * GRID


@claim("architecture")
def spreads(world, _):
    assert at(world, 100).reshape(8, 12, 8, 12, 8, 12).any(axis=(1, 3, 5)).all()
    assert changes(world) > world.population / 2


@claim("3d-brain")
def nearly_dies(world, _):
    assert 0 < np.count_nonzero(at(world, 40)) < 60
    assert extent(at(world, 300)) == 96
    assert world.population > 50_000


@claim("clouds-1")
def condenses(world, _):
    assert roughness(at(world, 200)) < 0.1
    assert changes(world) < world.population / 100


@claim("clouds-2", "slow-decay")
def comes_to_rest(world, scene):
    start = world.population
    assert roughness(at(world, 300)) < 0.2
    assert round(start / world.population) == {"clouds-2": 3, "slow-decay": 9}[scene.name]
    assert changes(world) == 0


@claim("crystal-growth-1", "crystal-growth-2", "diamond-growth")
def grows_an_octahedron(world, scene):
    assert world.population == 1
    before, cells = at(world, 19), at(world, 20)
    distances = np.abs(np.argwhere(cells) - 48).sum(axis=1)
    assert (distances.max(), extent(cells)) == (20, 41)
    if scene.name == "diamond-growth":
        assert distances.min() > 10
        assert not at(world, 150).any()
    elif scene.name == "crystal-growth-1":
        assert cells[before == 1].all()
    else:
        at(world, 300)
        assert changes(world) > world.population


@claim("pulse-waves")
def grows_a_cube(world, _):
    cells = at(world, 20)
    assert (extent(cells), cells[28, 28, 28], cells[68, 68, 68]) == (41, 1, 1)


@claim("spiky-growth-1")
def starts_slowly(world, _):
    assert extent(at(world, 200)) > 60
    assert world.population < GRID / 50
    assert np.count_nonzero(at(world, 500)) > GRID / 2


@claim("ripple-cube")
def hardens(world, _):
    assert extent(at(world, 300)) == 24
    assert world.population > 20**3
    assert 0 < changes(world) < 500


@claim("life-4555", "life-5766")
def thins_out(world, scene):
    words = scene.description.split()
    assert np.count_nonzero(at(world, int(words[-1]))) == int(words[-5].replace(",", ""))


@claim("bubbles")
def swells_and_bursts(world, _):
    assert roughness(at(world, 0)) > 0.7
    assert roughness(at(world, 150)) < 0.1
    assert world.population > GRID / 20
    assert np.count_nonzero(at(world, 2000)) < 100


@claim("wildfire")
def keeps_burning(world, _):
    assert extent(at(world, 30)) < 96 == extent(at(world, 100))
    assert GRID / 6 < np.count_nonzero(at(world, 1000)) < GRID / 3
    assert changes(world) > world.population / 2


@claim("sierpinski")
def has_fractal_faces(world, _):
    assert world.population == 1
    corner = np.argwhere(at(world, 31)[48:, 48:, 48:])
    face = corner[corner.sum(axis=1) >= 31]
    # In Sierpinski's triangle, each binary digit of the sum comes from one coordinate alone.
    assert len(face) == 3**5
    assert (np.bitwise_or.reduce(face, axis=1) == 31).all()


@claim("rule-30")
def is_chaotic(world, _):
    centre = world.record(400, box=([0], [1]))[:, 0]
    assert "".join(map(str, centre[:16])) == "1101110011000101"
    assert 0.45 < centre.mean() < 0.55


@claim("rule-110")
def gliders_cross_the_ether(world, _):
    assert 0.5 < (at(world, 1000) == at(world, 1007)).mean() < 0.95


@claim("cyclic")
def turns_in_spirals(world, _):
    assert (at(world, 1000) == at(world, 1014)).mean() > 0.9
    assert changes(world) > 0.9 * 640 * 360


@claim("epidemic", "forest-fire")
def returns_in_waves(world, scene):
    active = world.record(3000, box=((0, 0), (40, 40))) == 1 + (scene.name == "forest-fire")
    assert (active[1:] & ~active[:-1]).sum(axis=0).mean() > 3
    assert active.mean(axis=(1, 2)).max() > 3 * active.mean()


@claim("ising")
def has_domains(world, _):
    spins = 2.0 * at(world, 2000) - 1
    near, far = ((spins * np.roll(spins, it, 1)).mean() for it in (1, 10))
    assert near == pytest.approx(0.5**0.5, abs=0.02)
    assert far > 0.2


@claim("sandpile")
def topples_symmetrically(world, _):
    cells = at(world, 3000)
    assert len(cells) > 30
    assert np.array_equal(cells, np.rot90(cells))


@claim("dendrite")
def branches(world, _):
    cells = at(world, 130)
    assert 2000 < np.count_nonzero(cells) < extent(cells) ** 3 / 20
    assert roughness(cells) > 0.9


@pytest.mark.parametrize("name", presets())
def test_a_preset_does_what_it_says(name):
    scene = Scene.of(name)
    assert scene.description
    assert scene.credit
    CLAIMS[name](cw.World(cw.load(name), engine="cpu"), scene)


def test_the_command_lists_them(capsys):
    assert main(["presets"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert {line.split()[0] for line in lines} == set(CLAIMS)
    assert "gosper-gun        Emits a glider every 30 generations (Bill Gosper)" in lines


def test_a_printed_preset_is_a_scene_file(capsys, tmp_path):
    for name, preset in presets().items():
        assert main(["presets", name]) == 0
        (tmp_path / "mine.toml").write_text(capsys.readouterr().out)
        assert Scene.of(tmp_path / "mine.toml") == preset
