"""The numbered soups are Catagolue's, never change, and can be named as a SOURCE."""

import hashlib

import numpy as np
import pytest

import cellwright as cw
from cellwright.cells.hashsoups import SYMMETRIES, HashSoups

# Of soups 0 to 11 with the seed k_test, which were compared with lifelib 2.5.6's, cell by cell.
DIGESTS = {
    "C1": "9d694e25d28f",
    "C2_1": "52ea176c1a6c",
    "C2_2": "cb37ffe03bf2",
    "C2_4": "6b349a379f7a",
    "C4_1": "b93520c2290a",
    "C4_4": "42b5864a0a48",
    "D2_+1": "7ef3a8c05538",
    "D2_+2": "55ff041615fd",
    "D2_x": "99fb99546cd4",
    "D4_+1": "808e80825d29",
    "D4_+2": "064a6f90c8d2",
    "D4_+4": "2b5624b6f453",
    "D4_x1": "14000bad6654",
    "D4_x4": "13c0b2131c87",
    "D8_1": "17e177eb3265",
    "D8_4": "8a486b912d31",
}
# Those that map a soup to itself: a half turn, a quarter turn, two flips and a diagonal one.
MOVES = {
    "half": lambda cells: cells[..., ::-1, ::-1],
    "quarter": lambda cells: np.rot90(cells, axes=(-2, -1)),
    "flip": lambda cells: cells[..., ::-1, :],
    "diagonal": lambda cells: cells[..., ::-1, ::-1].swapaxes(-1, -2),
}
KEPT = {
    "C1": "",
    "C2": "half",
    "C4": "half quarter",
    "D2_+": "flip",
    "D2_x": "diagonal",
    "D4_+": "half flip",
    "D4_x": "half diagonal",
    "D8": "half quarter flip diagonal",
}


def soups_of(seed="k_test", symmetry="C1", patch=(16, 16), density=0.5):
    return HashSoups.checked(seed, symmetry, patch, density)


def digest_of(cells):
    return hashlib.sha256(cells.tobytes()).hexdigest()[:12]


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_catagolues_soups_never_change(symmetry):
    assert digest_of(soups_of(symmetry=symmetry).cells(0, 12)) == DIGESTS[symmetry]


def test_a_plain_soup_is_the_hash_of_its_seed_and_number():
    rows = np.frombuffer(hashlib.sha256(b"k_test21863").digest(), ">u2")
    assert np.array_equal(soups_of().cells(21863, 1)[0], rows[:, None] >> np.arange(16) & 1)


def test_lifelibs_odd_seeds():
    assert np.array_equal(soups_of("@a").cells(0, 2), soups_of("a").cells(0, 2))
    unturned = soups_of("l_a", "C2_2").cells(0, 1)[0, -15:, :16]
    assert np.array_equal(unturned, soups_of("l_a").cells(0, 1)[0, 1:])


def test_other_soups_follow_their_documented_hash():
    numbers = np.frombuffer(hashlib.shake_128(b"k_test7").digest(2 * 60), "<u2").reshape(3, 4, 5)
    (cells,) = soups_of(patch=(3, 4, 5), density=0.25).cells(7, 1)
    assert np.array_equal(cells, (numbers < 2**14)[..., ::-1])
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"k_test7").digest(8), np.uint8))
    assert np.array_equal(soups_of(patch=(3, 4, 5)).cells(6, 2)[1, ..., ::-1].ravel(), bits[:60])
    assert soups_of(density=1).cells(0, 9).all() and not soups_of(density=0).cells(0, 9).any()


@pytest.mark.parametrize("patch", [(16, 16), (5, 9, 9)])
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_soup_has_its_symmetry_and_no_more(symmetry, patch):
    cells = soups_of(symmetry=symmetry, patch=patch).cells(0, 3)
    (wanted,) = (moves for start, moves in KEPT.items() if symmetry.startswith(start))
    kept = [name for name, move in MOVES.items() if np.array_equal(move(cells), cells)]
    assert kept == wanted.split()


@pytest.mark.parametrize("seed", ["k_test", "", "=1+2 \"é\" %A% $(b) 'c' ../d.rle", "@l_"])
@pytest.mark.parametrize(
    "options", [("C2_2", (16, 16), 0.5), ("D4_+1", (4, 5, 6), 0.3), ("C1", (200, 200), 1e-4)]
)
def test_a_source_names_its_soup(seed, options):
    soups = soups_of(seed, *options)
    assert cw.load(soups.source(30)) == cw.Pattern(soups.cells(30, 1)[0])
    assert set(soups.source(30)) <= set("/+-_.") | {it for it in soups.source(30) if it.isalnum()}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("hashsoup/C3/a1", "the symmetry is one of C1, C2_1"),
        ("hashsoup/C1-16-0.5/a1", "as in C1-16x16x16-0.5"),
        ("hashsoup/C1-16x16-2/a1", "as in C1-16x16x16-0.5"),
        ("hashsoup/C1-99999x99999-0.5/a1", "at most 256 cells a side"),
        ("hashsoup/C4_1-8x9-0.5/a1", "as wide as it is high"),
    ],
)
def test_a_wrong_source_is_refused(source, cause):
    with pytest.raises(cw.CellwrightError, match=cause):
        cw.load(source)
