"""A paper quiz on each student's own code.

`tested_calls` finds the calls that an assignment's tests make, and `small_calls` makes small ones like them.
`making` has a confined child run a student's work on those and write the questions: its code is in `child/`.
`pages` lays out the sheets and the key.
"""
