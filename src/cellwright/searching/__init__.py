"""The search for interesting rules.

`settings` checks what was asked for, and `space` or `letter_space` draws the rules. `trials` runs
each from a few `starts`, on the cores or ranks that `sharing` finds, and `journal` keeps what was
measured. `scoring` turns that into a class and a score, which `table` and `gallery` write out.
"""
