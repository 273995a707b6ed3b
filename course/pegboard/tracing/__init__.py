"""The tracer: a run of a student's code, recorded as steps, and the stepper that shows one.

`steps` is the data. In the child, `recorder` follows the lines, and `replaying` makes an earlier run again.
In the parent, `runs` asks for that, `observations` says what a trace proves, and `stepper` draws it.
"""
