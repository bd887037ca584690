"""What each state becomes when cells are given another rule."""

import numpy as np

from cellwright.rules.families.marked import Marked
from cellwright.rules.surroundings import States
from cellwright.rules.transition import Transition

# Super's further states that History has a counterpart for. The rest are just dead or alive.
SUPER_TO_HISTORY = {7: 3, 8: 4, 10: 2, 12: 2}


def marked_form(rule: Transition | None) -> Marked | None:
    """A History, Super or Investigator rule with its base, however it is stored."""
    form = None if rule is None else rule.compiled_as
    return form if isinstance(form, Marked) else None


def conversion(old: Transition | None, new: Transition) -> States | None:
    """For each state of a marked rule, its state under one with fewer, if that has a meaning."""
    if (source := marked_form(old)) is None:
        return None
    states, target = np.arange(source.states, dtype=np.uint8), marked_form(new)
    if new.states == 2:
        return (states & 1 if source.odd_states_live else states == 1).astype(np.uint8)
    if target and (source.marking, target.marking) == ("Super", "History"):
        table = np.where(states < new.states, states, states & 1)
        table[list(SUPER_TO_HISTORY)] = list(SUPER_TO_HISTORY.values())
        return table
    return None


def forced_conversion(old: Transition, new: Transition) -> States:
    """For a user who can undo it: live cells stay alive, and what cannot be kept is dropped."""
    if (table := conversion(old, new)) is not None:
        return table
    states = np.arange(old.states, dtype=np.uint8)
    kept = states.astype(int) < new.states
    marks_kept = new.odd_states_live or marked_form(new) is not None
    if old.odd_states_live:
        return np.where(kept & marks_kept, states, states & 1)
    if old.decays if marks_kept else marked_form(old):
        kept = states < 2
    return np.where(kept, states, 0)
