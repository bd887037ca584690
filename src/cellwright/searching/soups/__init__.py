"""The soup census: what a rule's random soups leave behind.

`settings` checks what was asked for. A `sifter` runs soups and counts their objects, on each of the
cores or ranks that `crew` finds. `totals` adds their tallies up in the soups' order, and `ledger`
keeps that on disk. `haul` is the result, which `table` and `gallery` write out.
"""
