"""The `student` fixture of hidden graders, through which they use code that runs in another process.

`fixture` is what a grader sees, with `console` for programs that print and read. A `connection` carries the
calls. The objects that come back are proxies from `remote`, and `raised` makes the exceptions.
"""
