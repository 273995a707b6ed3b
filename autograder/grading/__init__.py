"""Turns a version of a notebook into automatic results.

`marking` does that for one notebook, `batch` for a class, and `results` keeps what they found. A notebook's
`graders` are `hidden_graders`, which run here and reach the work through `student`, and `pytest_files`,
which run beside the work, as `in_child` has it. `subjects` makes the work into programs for both.
An assignment with no graders is `ordinary`: its cells are run.
"""
