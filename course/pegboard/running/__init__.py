"""The one way to run a student's code: in a child process that sees only prompts and replies.

In the parent, `graded_code` picks the code out of cells, `whole_notebook` prepares the second try, and
`program` adds the `files`. `child` talks to the process, and `watchdog` holds it to its limits.
In the child, `runner` loads the program, `host` and `calls` carry out requests, and `shell` runs whole cells.
"""
