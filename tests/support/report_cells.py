"""Cells such as a team's report has, for checking that each page shows them as JupyterLab does."""

import pandas as pd
from IPython.core.formatters import DisplayFormatter
from IPython.display import HTML, JSON, SVG, Latex, Markdown, Math

MARKDOWN = r"""
# A title
## A section
### A part
Some *stress*, **bold**, `code`, ~~struck~~ and a [link](https://example.org).
%%
| Method | Time | Note |
|:--|--:|:-:|
| Knuth | $O(|S|^2)$ | slow |
| Rao | $O(p)$ |
| `a \| b` | 1 | 2 |
%%
$$\begin{aligned} E[n] &= \sum_{i=1}^{k} \frac{|S_i|^2}{|S|} \\ &\le \max_i |S_i| \end{aligned}$$
%%
So
\begin{align}
a_1 &= b * c \\
d &= e * f && \text{by the master theorem} \tag{2}
\end{align}
and $ x_i $ with $y_j$.
%%
\begin{equation}\label{h}
\begin{split} H &= -\sum p \log_2 p \\ &\approx 3.5 \end{split}
\end{equation}
%%
\begin{eqnarray} a &=& b \\ c &<& d \end{eqnarray}
%%
$$f(x) = \begin{cases} 1 & \text{if $x > 0$} \\ 0 & \text{for n_max} \end{cases}$$
%%
$$
\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}
- \left\lceil \frac{p}{2} \right\rceil
= \boxed{\binom{n}{k}}
$$
%%
$\newcommand{\E}[1]{\mathbb{E}[#1]} \DeclareMathOperator*{\best}{best}$Defined here.
%%
Used here: $\E{X}$, \\(\best_g\\), $\nosuch{x}$ and \\[\sum_{\substack{i<j \\ j<n}} 1\\]
%%
It costs \$5 or \\$6.

One $ alone.

Then $a<b$, and `$HOME and $PATH`.

```python
price = '$1 and $2'
```
%%
1. First $n^2$
   - inner
   - [x] done
2. Second

> Quoted $\alpha$

---
%%
<center><b>Figure 1:</b> $p \times c$</center>

<span style="color: red">Red</span>, H<sub>2</sub>
""".strip().split("\n%%\n")
COMPARISON = pd.DataFrame(
    [
        {"solver": solver, "pegs": 8, "colors": 8, "chooser": "banned-colors", "games": 20, "solved": 20}
        | dict.fromkeys(["mean", "sd", "low", "high"], 13.123456)
        | {"worst": 18}
        | dict.fromkeys(["cpu", "cpu_sd", "cpu_worst"], 0.012345)
        | {"reason": ""}
        for solver in ("sampler", "rao")
    ]
)
DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30"><circle cx="15" cy="15" r="9"/></svg>'
)
DISPLAYED = [
    Markdown("**Mean:** 7.1 guesses, or $O(p)$"),
    Math(r"\bar{x} = \frac{1}{n} \sum x_i"),
    Latex(r"The bound is $\log_2 c^p$, so \begin{align} n &\ge 6 \end{align}"),
    HTML("<h3>Our results</h3><p>Within $2\\sigma$</p>"),
    HTML(DRAWING),
    SVG(DRAWING),
    JSON({"mean": 7.1}),
    COMPARISON,
]


def report_cells():
    """As Jupyter saves them."""
    cells = [{"cell_type": "markdown", "source": source} for source in MARKDOWN]
    for each in DISPLAYED:
        output = {"output_type": "display_data", "data": DisplayFormatter().format(each)[0], "metadata": {}}
        source = f"# {type(each).__name__}"
        cells.append({"cell_type": "code", "source": source, "execution_count": None, "outputs": [output]})
    return [cell | {"id": f"report-{number}", "metadata": {}} for number, cell in enumerate(cells)]
