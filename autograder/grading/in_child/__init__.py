"""Code that only graders run in a child. A confined child can't read this package, so it is handed over.

`pytest_file` runs a teacher's tests and `cells` runs a notebook's, both under the `guard`. `reports` turns
pytest's reports into `verdicts`, for hidden graders too. Of the kit they import only `pegboard` and
one another.
"""

import base64
import marshal
from functools import cache
from importlib.util import find_spec
from typing import Any


def take_over_message(*modules: str, **arguments: object) -> list[object]:
    """Has a child load these modules in order, and call `run(host, **arguments)` of the last.

    A name that starts with a dot is one of this package's.
    """
    return ["take_over", {"modules": dict(map(_compiled, modules)), **arguments}]


@cache
def _compiled(module: str) -> tuple[str, str]:
    spec: Any = find_spec(module, __name__)
    return spec.name, base64.b64encode(marshal.dumps(spec.loader.get_code(spec.name))).decode()
