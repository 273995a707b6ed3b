"""The part of the quiz that is handed to a confined child. It may import only `pegboard` and its own files.

1. `excerpts` cuts the student's code into functions and short runs of statements.
2. `cases` watches the real code run, and notes each excerpt's starting values and the results of its calls.
3. `reruns` traces an excerpt again from those notes alone, which are all that the sheet will give. A case is
   dropped unless it ends as the real run did.
4. `questions` asks about such a trace, and `choosing` picks a sheet's worth.

`serving` does all that for the parent. `spy` runs in other children, beside the model answer and its tests.
"""
