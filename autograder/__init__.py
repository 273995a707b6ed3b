"""The instructor's side of Pegboard: building, collecting, grading and the tournament."""

import os
import sys

# nbgrader runs `alembic` by name. It lies beside this Python, even if the environment is not activated.
os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable)])
