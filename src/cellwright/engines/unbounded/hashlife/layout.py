"""The records that Python and the machine code share.

A node is a square with four children. Nodes are positive numbers, leaves are negative, and 0 is
empty at every level.
"""

from typing import Generic, NamedTuple, TypeVar

Field = TypeVar("Field")

# A node's 32-bit fields. Its four children come first: nw, ne, sw, se.
FULL_RESULT, REST_RESULT, REST_TAG, POPULATION, NODE_FIELDS = 4, 5, 6, 7, 8
NODE_BYTES, CHILDREN_BYTES = 4 * NODE_FIELDS, 16
# A result below `LEAST_NUMBER` is not known. It may be `UNKNOWN` plus the node's place in a batch.
UNKNOWN = -(2**31)
LEAST_NUMBER = UNKNOWN + 2**16
# A node's population is 0 until it is counted, and stops at this.
TOO_MANY = 2**32 - 1

# The kinds of result: after no generations, after as many as the node allows, and after the rest.
NONE, FULL, REST = 0, 1, 2
# What a frame's parts are: nothing yet, nine squares for each node, or four.
UNOPENED, NINE, FOUR = 0, 1, 2


class PoolState(NamedTuple, Generic[Field]):
    """Each is 64 bits."""

    rows: Field
    slots: Field  # of the hash table
    mask: Field  # the number of slots, less one
    capacity: Field
    fresh: Field  # the first entry that has never been used
    free: Field  # a list of entries that were garbage
    free_count: Field


class Frame(NamedTuple, Generic[Field]):
    """The work at one level. Each is 32 bits. A batch of nodes follows, and then their parts."""

    tag: Field  # a number that stands for the level's rest, or 0 if there is none
    first_kind: Field  # of the first nine results on the way to that rest
    kind: Field  # of the results wanted
    size: Field  # of the batch
    stage: Field
    parts: Field  # how many there are
    settled: Field  # the parts before this have been replaced by their results
    asked: Field  # those before this have been too, or are in the batch below


class JumpState(NamedTuple, Generic[Field]):
    """Each is 64 bits. Levels count from the nodes whose children are leaves."""

    level: Field
    top: Field  # the level of a last frame, whose one part receives the jump's result
    frames: Field
    width: Field  # the most nodes in a batch
    leaf_step: Field
    rule_table: Field
    leaf_rest: Field  # the generations of a rest at level 0
    squares: Field  # room for five nodes' children, or a leaf, for each node of a batch
    results: Field  # room for a number for each


FRAME_FIELDS = len(Frame._fields)
WORDS_A_NODE = 10  # in a frame: itself and nine parts
MOST_NEW_NODES = 5  # that one turn adds for each node of a batch
