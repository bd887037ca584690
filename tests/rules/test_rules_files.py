import numpy as np
import pytest

from cellwright import CellwrightError, Rule, World
from cellwright.rules import parse_rule, read_rule_file, rule_file_text

HEAD = "@RULE Sand\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
SAND = HEAD + "var a={1,2}\n0,a,0,0,0,a\n{1,2},0,0,0,0,0\n@COLORS\n0 1 2 3 dark\n2 7 8 9\n"
TREE = "@RULE Copy\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
NODES = "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def stepped(rule, cells):
    world = World(np.array(cells), Rule._of(rule), boundary="dead", engine="reference")
    world.step(1)
    return world.to_numpy().tolist()


def test_a_table_runs():
    sand = read_rule_file(SAND)
    assert (sand.name, sand.states, sand.colors) == ("Sand", 3, ((1, 2, 3), None, (7, 8, 9)))
    assert stepped(sand, [[2, 0, 0, 1, 1], [0] * 5]) == [[0, 0, 0, 1, 1], [2, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff\n" + SAND.replace("\n", "\r\n"),
        SAND.replace("\n", "\r"),
        SAND.replace("\n", "  \n\n\t"),
        SAND.replace(",", ", ").replace(":", " : ").replace("=", " = "),
        SAND.replace("@TABLE", "prose, a@b\n @TABLE is next\n@ICONS\nx\n@table # it"),
        SAND.replace("vonNeumann", "Von Neumann # \f 1,1,1,1,1,0").replace("n_st", "N_ST"),
        SAND.replace("0,a,0,0,0,a", "010001\n0 2 0 0 0 2\n0,a,0,0,0,0, ignored"),
        SAND + "@TABLE\nonly the first counts",
    ],
)
def test_untidy_files(text):
    assert read_rule_file(text) == read_rule_file(SAND)
    assert read_rule_file(text).colors == read_rule_file(SAND).colors


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<html>", "line 1: a rule file starts with @RULE"),
        ("@RULE a:b\n", "no space or colon"),
        ("@RULE Sand\n@COLORS\n", "Sand has neither a @TABLE nor a @TREE"),
        ("@RULE A\n@TABLE\nn_states:257", "line 3: n_states is a number from 2 to 256"),
        ("@RULE A\n@TABLE\nn_states:2\n000001", "line 4: the table must first set neighborhood"),
        ("@RULE A\n@TABLE\nneighborhood:Margolus", "line 3: the neighborhood is one of"),
        (HEAD.replace("none", "rotate8"), "line 5: with vonNeumann, symmetries is one of"),
        (HEAD + "n_states:2", "line 6: n_states is already 3"),
        (HEAD + "0,1,0,0,1", "line 6: a vonNeumann row has 6 entries, not 5"),
        (HEAD + "0,1,0,0,3,1", "line 6: a state is a number from 0 to 2, not '3'"),
        (HEAD + "0,1,0,0,b,1", "line 6: 'b' is neither a state nor a variable"),
        (HEAD + "0,1,0,0,0,{1,2}", "line 6: the next state, {1,2}, has several values"),
        (HEAD + "var a={}", "line 6: a list of states is empty"),
        (TREE + NODES[:-6], "line 2: the tree has 4 of its 5 nodes"),
        (TREE + NODES + "5 3 3", "line 11: the tree has more than its 5 nodes"),
        (TREE + NODES.replace("5 3 3", "4 2 2"), "must start with 5"),
        (TREE + "1 0 2", "line 6: a state is from 0 to 1, not 2"),
        (TREE + "0 0 1", "line 6: a node starts with its level, from 1 to 5, not 0"),
        (TREE + "1 0", "line 6: a node is 3 whole numbers"),
        (TREE + "1 0 1\n3 0 0", "line 7: 0 is not an earlier node of level 2"),
        (TREE + "1 0 1\n2 0 1", "line 7: 1 is not an earlier node of level 1"),
        (TREE.replace("=5", "=5000000"), "line 5: a tree has at most 8,388,608 branches"),
        (
            HEAD.replace(":3", ":99") + f"var a={set(range(99))}\nvar b=a\nvar c=a\na,a,b,b,c,c",
            "line 9: a table has at most 262,144 rows",
        ),
    ],
)
def test_refusals_name_the_line_and_cause(text, cause):
    with pytest.raises(CellwrightError) as refusal:
        read_rule_file(text)
    assert cause in str(refusal.value)


def test_an_appended_section_counts_from_its_place():
    with pytest.raises(CellwrightError, match="line 45:"):
        read_rule_file(HEAD + "0,1", first_line=40)


@pytest.mark.parametrize("slip", ["var a{1,2}", "var a={1,2]", "var a,1,2;", "var a = {+1, 2)"])
def test_slips_that_golly_tolerates(slip):
    text = SAND.replace("var a={1,2}", slip).replace("states:3", "states:3;")
    assert read_rule_file(text.replace(",0\n@", ",0;\n@")) == read_rule_file(SAND)


def test_a_doubtful_slip_is_mentioned():
    with pytest.warns(UserWarning, match="line 6: '1-2' is read as 1, as in Golly"):
        rule = read_rule_file(SAND.replace("a={1,2}", "a={1-2}"))
    assert rule == read_rule_file(SAND.replace("a={1,2}", "a={1}"))


def test_bare_tables_and_trees_come_after_rule_files(tmp_path):
    (tmp_path / "Sand.tree").write_text(TREE.partition("@TREE")[2] + NODES)
    assert Rule("sand", rule_dir=tmp_path).states == 2
    (tmp_path / "Sand.table").write_text(SAND.partition("@TABLE")[2])
    assert parse_rule("Sand", (tmp_path,))[0] == read_rule_file(SAND)
    assert Rule("Sand.tree:T4", rule_dir=tmp_path).states == 2
    (tmp_path / "Sand.rule").write_text(HEAD.replace(":3", ":4"))
    assert Rule("Sand", rule_dir=tmp_path).states == 4
    (tmp_path / "Bad.table").write_text("\nn_states:1")
    with pytest.raises(CellwrightError, match=r"Bad\.table: line 2: n_states"):
        Rule("Bad", rule_dir=tmp_path)


def test_a_bare_table_takes_no_name_that_version_0_1_0_knew(tmp_path):
    (tmp_path / "Seeds.table").write_text(SAND.partition("@TABLE")[2])
    assert str(Rule("Seeds", rule_dir=tmp_path)) == "B2/S"


def test_permute_is_not_expanded():
    text = "@RULE All\n@TABLE\nn_states:9\nneighborhood:Moore\nsymmetries:permute\n0123456781"
    tree = read_rule_file(text)
    assert len(tree.nodes) == 2**8 + 8  # a node for each set of states seen, and the misses
    assert stepped(tree, [[8, 3, 5], [1, 0, 7], [2, 6, 4]])[1][1] == 1
    assert stepped(tree, [[8, 3, 5], [1, 0, 7], [2, 6, 6]])[1][1] == 0


def test_a_gradient_spans_the_live_states():
    text = HEAD.replace(":3", ":5") + "@COLORS\n0 0 255 255 0 0 blue to red\n9 1 1 1\n4 1 2 3\n"
    expected = (None, (0, 0, 255), (85, 0, 170), (170, 0, 85), (1, 2, 3))
    assert read_rule_file(text).colors == expected


def test_a_file_with_only_colours_names_a_known_rule():
    assert str(read_rule_file("@RULE B36_S23\n@COLORS\n1 9 9 9")) == "B36/S23"
    colors = read_rule_file("@RULE WireWorld\n@COLORS\n1 9 9 9").colors
    assert colors[:2] == ((48, 48, 48), (9, 9, 9))


@pytest.mark.parametrize(
    "text",
    [
        SAND,
        TREE + NODES,
        HEAD.replace("vonNeumann", "hexagonal") + "01200001",
        HEAD.replace("vonNeumann", "oneDimensional") + "0121",
    ],
)
def test_written_files_read_back(text):
    tree = read_rule_file(text)
    again = read_rule_file(rule_file_text(tree))
    assert (again, again.colors, again.hexagonal) == (tree, tree.colors, "hexagonal" in text)


def test_the_built_in_tables():
    assert stepped(parse_rule("wireworld")[0], [[3, 2, 1, 3, 3]]) == [[3, 3, 2, 1, 3]]
    history = parse_rule("LifeHistory")[0]
    assert stepped(history, [[0, 4, 0], [1, 5, 3], [0, 0, 0]]) == [[0, 3, 0], [2, 5, 4], [0, 1, 0]]
    assert history.colors[1] == (0, 255, 0)


def test_folders_are_searched_in_order_and_in_any_case(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder, text in ((first, SAND), (second, TREE + NODES)):
        folder.mkdir()
        (folder / "Dune.RULE").write_bytes(text.encode() + b"# caf\xe9")
    assert parse_rule("dune", (first, second))[0].states == 3
    assert parse_rule("DUNE:T8", (tmp_path / "absent", second, first))[0].states == 2
    assert str(Rule("dune:T8", rule_dir=first)) == "Dune:T8,8"
    (first / "Dune.RULE").write_text("@RULE Dune\n@ICONS\n")
    assert parse_rule("Dune", (first, second))[0].states == 2


def test_a_file_wins_over_a_name_but_not_over_a_notation(tmp_path):
    states = {"WireWorld": 3, "Coral": 3, "Maple": 3, "Life": 2, "B3_S23": 2, "W30": 2}
    for name in states:
        (tmp_path / f"{name}.rule").write_text(SAND)
    assert {name: Rule(name, rule_dir=tmp_path).states for name in states} == states


def test_a_changed_file_is_read_again(tmp_path):
    (path := tmp_path / "Sand.rule").write_text(SAND)
    before = Rule("Sand", rule_dir=tmp_path)
    path.write_text(SAND.replace("0,a,0,0,0,a", "0,0,a,0,0,a"))
    assert Rule("Sand", rule_dir=tmp_path) != before


def test_a_name_stays_inside_its_folders(tmp_path):
    (inner := tmp_path / "inner").mkdir()
    (tmp_path / "Sand.rule").write_text(SAND)
    for name in ("../Sand", "../Sand.rule", str(tmp_path / "Sand"), "Sand\0"):
        with pytest.raises(CellwrightError, match=r"no \.rule file in .*inner"):
            parse_rule(name, (inner,))


def test_paths_and_misses(tmp_path):
    (path := tmp_path / "Sand.rule").write_text(SAND)
    assert Rule(path) == Rule(str(path)) == Rule("Sand.rule", rule_dir=tmp_path)
    assert str(Rule(f"{path}:K8")) == "Sand:K8,8*"
    with pytest.raises(CellwrightError, match=r"did you mean Sand\?"):
        Rule("Snad", rule_dir=tmp_path)
    with pytest.raises(CellwrightError, match=r"Dune\.rule: No such file"):
        Rule(tmp_path / "Dune.rule")
    with pytest.raises(CellwrightError, match="there is no folder"):
        Rule("Life", rule_dir=tmp_path / "absent")
    path.write_text(HEAD + "0,1")
    with pytest.raises(CellwrightError, match=r"Sand\.rule: line 6"):
        Rule("Sand", rule_dir=tmp_path)
