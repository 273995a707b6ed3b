"""Makes up students' notebooks for a lesson of five exercises, with all the habits that work in Jupyter."""

import random
from textwrap import dedent

from classroom import code_cell
from own_lessons import answer, given, lesson, points_cell

TARGETS = {"a": 11, "b": 22, "c": 33, "d": 44, "e": 55}  # each variable's right value
SET_UP = "import random\nimport numpy as np\nrows = [1, 2, 3]\ntable = {}"

# Ways to give NAME the value VALUE. `---` parts the cells, and the one with `# answer` is the answer cell.
RECIPES = [
    "NAME = VALUE # answer",
    "xs = [VALUE, 0] --- xs.pop() --- NAME = xs[-1] # answer",
    "rows.clear()\nrows += [VALUE] --- NAME = sum(rows) # answer",
    "def fill():\n    table['NAME'] = VALUE --- fill() --- NAME = table['NAME'] # answer",
    "def bump():\n    global NAME\n    NAME += 1 --- NAME = VALUE - 1 # answer --- bump()",
    "NAME = [VALUE, 1] # answer --- NAME = NAME[0]",
    "np.random.seed(42) --- NAME = VALUE + int(np.random.randint(100)) - 51 # answer",
    "random.seed(1) --- NAME = VALUE + random.randrange(100) - 17 # answer",
    "NAME = %time sum([VALUE]) # answer",
    "%%time\nNAME = VALUE # answer",
    "%%capture\nprint(1)\nNAME = VALUE # answer",
    "found = !echo VALUE\nNAME = int(found[0]) # answer",
    "%env SETTING=VALUE --- import os\nNAME = int(os.environ['SETTING']) # answer",
    "%%writefile made_NAME.py\nnumber = VALUE --- from made_NAME import number as NAME # answer",
    "%%writefile ran_NAME.py\nNAME = VALUE --- %run ran_NAME.py # answer",
    "%run mine.py\nNAME = VALUE * one # answer",
    "with open('NAME.txt', 'w') as file:\n    file.write('VALUE')"
    " --- NAME = int(open('NAME.txt').read()) # answer",
    "async def fetch():\n    return VALUE --- NAME = await fetch() # answer",
    "NAME = VALUE # answer\n1 / 0",
    "NAME = VALUE # answer\nundefined\nNAME = 0",
    "NAME = VALUE # answer\nraise NotImplementedError()",
    "VALUE --- NAME = _ # answer",
    "NAME = VALUE # answer\nfor a in [a]:\n    a = b = c = d = 0\nNAME = VALUE",
    "n = VALUE --- NAME = n # answer --- n = 0",
    "globals()['hidden'] = VALUE --- NAME = hidden # answer",
    "class Box:\n    items = [] --- Box.items.insert(0, VALUE) --- NAME = Box.items[0] # answer",
    "alias = table --- alias.update(k=VALUE) --- NAME = table['k'] # answer",
    "def main():\n    return VALUE\nif __name__ == '__main__':\n    NAME = main() # answer",
    "known = []\ndef register(f):\n    known.append(f) --- @register\ndef f():\n    return VALUE"
    " --- NAME = known[0]() # answer",
    "import math\nmath.mine = VALUE --- NAME = math.mine # answer",
    "import decimal\ndecimal.getcontext().prec = VALUE"
    " --- NAME = len(str(decimal.Decimal(1) / 3)) - 2 # answer",
    "import sys\nsys.path.append('./my code')"
    " --- from tucked_away import two\nNAME = VALUE * two // 2 # answer",
    "sum = lambda *_: VALUE --- NAME = sum([]) # answer --- del sum",
]
SLOW_RECIPES = [
    "%matplotlib inline\n%store -r\nrows.insert(0, VALUE) --- NAME = rows[0] # answer",
    "import matplotlib.pyplot as plt\nplt.bar([1, 2], [3, 4]) --- plt.bar([1], [1])\n"
    "NAME = VALUE * len(plt.gca().patches) # answer",
    "import pandas as pd\ngames = pd.DataFrame({'x': [VALUE, None]}) --- games.dropna(inplace=True)"
    " --- NAME = VALUE * len(games) # answer",
]
SCRATCH = [
    "1 / 0",
    "def broken(:",
    "size = int(input('Size? '))",
    "%autosave 60",
    "%ls",
    "print(rows, table)",
    "rows?",
    "xs = n = None",
    "for a in range(4):\n    pass",
    "rows.append(7)",
    "assert False",
]
FILES = {"mine.py": "one = 1", "my code/tucked_away.py": "two = 2"}


def master():
    cells = [given("set-up", SET_UP)]
    for name, value in TARGETS.items():
        cells += [
            answer(f"answer-{name}", f"{name} = {value}"),
            points_cell(name, 1, f"assert {name} == {value}"),
        ]
    return lesson(*cells)


def graders(stem):
    """The same tests as hidden graders and as a pytest file."""
    test = "@pytest.mark.points({0!r})\ndef test_{0}({1}):\n    assert {2} == {3}\n"
    hidden = [
        test.format(name, "student", f"student({name!r}).value", value) for name, value in TARGETS.items()
    ]
    inside = [test.format(name, "", name, value) for name, value in TARGETS.items()]
    return "\n".join(["import pytest", *hidden]), "\n".join(
        ["import pytest", f"from {stem} import *", *inside]
    )


def hand_ins(seed):
    """Endless plans for a notebook, which take the recipes in turn. Each has a recipe and a value by name."""
    rng, waiting = random.Random(seed), []
    while True:
        plan = {}
        for name, value in TARGETS.items():
            waiting = waiting or rng.sample(RECIPES + SLOW_RECIPES, len(RECIPES + SLOW_RECIPES))
            is_wrong = rng.random() < 0.1
            scratch = rng.sample(SCRATCH, rng.choice([0, 0, 1, 2]))
            plan[name] = waiting[-1] if is_wrong else waiting.pop(), value + 100 * is_wrong, scratch
        yield plan


def written(released, plan):
    """The released notebook, filled in by a plan."""
    cells = []
    for cell in released["cells"]:
        if not cell["id"].startswith("answer-"):
            cells.append(cell)
            continue
        name = cell["id"].removeprefix("answer-")
        recipe, value, scratch = plan[name]
        cells += map(code_cell, scratch)
        for source in dedent(recipe).replace("NAME", name).replace("VALUE", str(value)).split(" --- "):
            is_answer = " # answer" in source
            cells.append(
                cell | {"source": source.replace(" # answer", "")} if is_answer else code_cell(source)
            )
    return released | {"cells": cells}
