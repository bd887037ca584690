"""MCell's games, against their definitions written out in NumPy."""

import numpy as np
import pytest

import cellwright as cw

SHAPE = (10, 12)
SQUARE = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
RING = [offset for offset in SQUARE if offset != (0, 0)]
CLOCKWISE = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def text_of(game, rule, cells, wrap=1, board=SHAPE):
    rows = "$".join("".join(".ABCDEFGHIJ"[state] for state in row) for row in cells)
    pieces = "".join(f"#RULE {rule[at : at + 7]}\n" for at in range(0, len(rule), 7))
    return (
        f"#MCell 4\n#GAME {game}\n{pieces}#BOARD {board[1]}x{board[0]}\n#WRAP {wrap}\n#L {rows}\n"
    )


def soup(states, random):
    cells = random.integers(0, states, SHAPE)
    cells[0, 0] = cells[-1, -1] = 1  # so that it fills the board
    return cells


def decayed(cells, born, survives, states):
    older = np.where(cells, (cells + 1) % states, 0)
    return np.where((cells == 0) & born | (cells == 1) & survives, 1, older)


def sums(random, most, *, with_zero):
    chosen = [total for total in range(1, most) if random.random() < 0.4]
    return [0] * with_zero + chosen


def vote(random, variant):
    totals = sums(random, 10, with_zero=variant) or [5]
    rule = "".join(map(str, totals))
    return "Vote for Life", rule, 2, lambda at: np.isin(sum(map(at, SQUARE)), totals)


def weighted_life(random, variant):
    weights, states = random.integers(-3, 6, 9), 2 + 2 * variant
    birth, survival = (sums(random, 20, with_zero=True) for _ in range(2))
    keys = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE"]
    items = [f"{key}{weight}" for key, weight in zip(keys, weights, strict=True)]
    items += [f"HI{states * variant}", *(f"RS{n}" for n in survival), *(f"RB{n}" for n in birth)]

    def step(at):
        total = sum(w * (at(to) == 1) for w, to in zip(weights, SQUARE, strict=True)).clip(0)
        return decayed(at((0, 0)), np.isin(total, birth[1:]), np.isin(total, survival), states)

    return "Weighted Life", ",".join(items), states, step


def weighted_generations(random, variant):
    values, weights = random.integers(1, 4, 4), random.integers(0, 10, 8)
    values[0] = variant
    birth, survival = (sums(random, 150, with_zero=False) for _ in range(2))
    lists = (";".join(map(str, it)) for it in (values, weights, survival, birth))

    def step(at):
        total = sum(w * values[at(to)] for w, to in zip(weights, RING, strict=True))
        return decayed(at((0, 0)), np.isin(total, birth), np.isin(total, survival), 4)

    return "Weighted Generations", "WeightedGen,C4,SW{},PW{},RS{},RB{}".format(*lists), 4, step


def rules_table(random, variant):
    entries = random.integers(0, 5, 27)
    rule = ",".join(map(str, [1 + variant, variant, 1 - variant, *entries]))
    table = np.concatenate([[0], entries[1:], np.zeros(43, int)]).reshape(7, 10)
    offsets = [(0, 0), *CLOCKWISE[::2]] if variant else RING

    def step(at):
        return table[at((0, 0)), sum(at(to) == 1 if variant else at(to) % 2 for to in offsets)]

    return "Rules table", rule, 7, step


def general_binary(random, variant):
    offsets, states = CLOCKWISE[:: 1 + variant], int(random.choice([2, 5]))
    survival, birth = random.random((2, 2 ** len(offsets))) < 0.4
    birth[:3] = variant
    runs = (
        "".join("ab"[int(fate)] for fate in it).replace("aaa", "3a") for it in (survival, birth)
    )

    def step(at):
        index = sum((at(to) == 1) << place for place, to in enumerate(offsets))
        return decayed(at((0, 0)), birth[index], survival[index], states)

    return "General binary", "C{},N{},S{},B{}".format(states, "MN"[variant], *runs), states, step


def neumann_binary(random, variant):
    table = random.integers(0, states := 2 + variant, (states,) * 5)
    rule = "".join(map(str, [states, *table.flat]))
    offsets = [(0, 0), *CLOCKWISE[::2]]
    return "Neumann binary", rule, states, lambda at: table[tuple(map(at, offsets))]


def cyclic(random, variant):
    def step(at):
        cells = at((0, 0))
        ready = sum(at(to) == (cells + 1) % 4 for to in RING) >= 2
        return np.where(ready | (cells * variant > 0), (cells + 1) % 4, cells)

    return "Cyclic CA", "R1/T2/C4/NM" + "/GH" * variant, 4, step


GAMES = [
    vote,
    weighted_life,
    weighted_generations,
    rules_table,
    general_binary,
    neumann_binary,
    cyclic,
]


@pytest.mark.filterwarnings("ignore:in a macrocell file")
@pytest.mark.parametrize("wrap", [0, 1])
@pytest.mark.parametrize("variant", [0, 1])
@pytest.mark.parametrize("game", GAMES)
def test_a_game_follows_its_definition_through_every_format(tmp_path, game, variant, wrap):
    random = np.random.default_rng([variant, wrap])
    name, rule, states, step = game(random, variant)
    cells = soup(states, random)
    pattern = cw.parse(text_of(name, rule, cells, wrap))
    for extension in ("rle", "mc", "npz"):
        padded = np.pad(cells, 1, "wrap" if wrap else "constant")
        cells = step(lambda to, it=padded: np.roll(it, np.negative(to), (0, 1))[1:-1, 1:-1]) * 1
        world = cw.World(pattern, engine="reference")
        world.step()
        world.save(path := tmp_path / f"saved.{extension}")
        pattern = cw.load(path)
        assert pattern == world.snapshot()
        np.testing.assert_array_equal(pattern.to_numpy(), cells)


@pytest.mark.parametrize("states", [2, 4])
@pytest.mark.parametrize("ends", [(0, 15), (15, 0), (15, 15), (6, 3)])
def test_margolus_has_true_states_and_walls_and_begins_at_the_boards_corner(tmp_path, states, ends):
    random = np.random.default_rng(states)
    table = np.array([ends[0], *random.integers(0, 16, 14), ends[1]])
    inner = soup(2, random)[1:, 1:]
    inner[0, 0], inner[4, 4] = 1, states - 1
    cells = np.pad(inner, ((1, 2), (2, 3)))
    rule = "MS,D" + ";".join(map(str, table))
    pattern = cw.parse(text_of("Margolus", rule, inner, board=cells.shape))
    weights = np.array([[1, 2], [4, 8]])[:, None, :]
    for generation, extension in enumerate(["rle", "mc", "npz", "rle"]):
        blocks = np.roll(cells, generation % 2, (0, 1)).reshape(6, 2, 8, 2)
        replaced = table[((blocks == 1) * weights).sum((1, 3), keepdims=True)] & weights > 0
        blocks = np.where((blocks > 1).any((1, 3), keepdims=True), blocks, replaced)
        cells = np.roll(blocks.reshape(cells.shape), -(generation % 2), (0, 1))
        world = cw.World(pattern, engine="reference")
        world.step()
        world.save(path := tmp_path / f"saved.{extension}")
        np.testing.assert_array_equal((pattern := cw.load(path)).to_numpy(), cells)


def test_states_that_a_rule_lacks():
    aged = cw.parse("#MCell\n#GAME Vote for Life\n#RULE 56789\n#L AE")
    assert (aged.to_numpy().tolist(), str(aged.rule)) == ([[1, 1]], "B5678/S45678")
    with pytest.warns(UserWarning, match="no state 5; such cells become state 2"):
        dying = cw.parse("#MCell\n#GAME Weighted Life\n#RULE HI3,RB2\n#L AE")
    assert dying.to_numpy().tolist() == [[1, 2]]


def test_a_broken_comment_and_injected_cells():
    with pytest.warns(UserWarning, match="line 2: #DIV adds cells"):
        pattern = cw.parse("#MCell\n#DIV #SYSTEM,act=1\n#D a long\nline\n#L A")
    assert pattern._content.notes.comments == ("a long", "line")


@pytest.mark.parametrize(
    "text",
    [
        "NW1,NN1,NE1,WW1,ME0,EE1,SW1,SS1,SE1,HI0,RS2,RS3,RB3",
        "weightedgen, c2, sw0;1, rs2;3, rb3",
        "C0,NN,S3ab,B3ab",
    ],
)
def test_a_spelling_that_shows_its_game_is_a_rule(text):
    assert cw.Rule(str(rule := cw.Rule(text))) == rule


@pytest.mark.parametrize(
    ("game", "rule", "message"),
    [
        ("1-d Binary", "R1,W1E", "line 2: cellwright does not run MCell's game '1-D binary'"),
        ("User DLL", "Brain", "line 2: cellwright does not run MCell's game 'User DLL'"),
        ("Vote for Life", "", "line 2: .* has no #RULE"),
        ("Vote for Life", "B3", "line 3: cannot use the Vote for Life rule"),
        ("Weighted Life", "NW1,NW2", "line 3: .* NW is given twice"),
        ("Weighted Life", "NWx", "line 3: .* NW takes a whole number"),
        ("Weighted Generations", "C3,SW0;1", "line 3: .* each of 3 states"),
        ("Rules table", "3,0,0,1", "line 3: .* from 1 to 2"),
        ("General binary", "C0,NN,S17b", "line 3: .* 16 entries"),
        ("Neumann binary", "2012", "line 3: .* 32 next states"),
        ("Cyclic CA", "23/3", "line 3: .* like R2/T5/C3/NM"),
        ("Margolus", "MS,D0;1", "line 3: .* 16 numbers"),
    ],
)
def test_a_refusal_names_the_game_and_the_cause(game, rule, message):
    with pytest.raises(cw.CellwrightError, match=f"^{message}"):
        cw.parse(text_of(game, rule, [[1]]))
