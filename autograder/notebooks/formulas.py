"""Finds the TeX formulas in a text where JupyterLab does, and turns them into MathML.

A browser draws MathML by itself, so a page needs no script and no network.
"""

import re
from contextlib import suppress
from html import escape

import nh3
from math_core import LatexError, LatexToMathML

# A formula ends before the next empty line, so a stray dollar sign spoils one paragraph at most.
_BODY = r"(?:\\.|(?!\n\s*\n)[^\\]){1,4000}?"
_INLINE_BODY = r"(?:\\text\w*\{[^{}]{0,200}\}|\\.|(?!\n\s*\n)[^\\$]){1,2000}+"
_CODE = r"^ {0,3}(?P<fence>```+(?=[^`\n]*$)|~~~+).*?(?:^ {0,3}(?P=fence)|\Z)"
_CODE += r"|(?P<ticks>`++)(?:(?!\n\s*\n).){1,2000}?(?<!`)(?P=ticks)(?!`)"


def _finder(backslash: str, passed_over: str) -> re.Pattern[str]:
    formula = (
        rf"\$\$(?P<dollars>{_BODY})\$\$|{backslash}\[(?P<brackets>{_BODY}){backslash}\]"
        rf"|(?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}{_BODY}\\end\{{(?P=name)\}})"
        rf"|\$(?P<dollar>{_INLINE_BODY})\$|{backslash}\((?P<parentheses>{_BODY}){backslash}\)"
    )
    return re.compile(rf"(?P<formula>{formula})|{passed_over}", re.DOTALL | re.MULTILINE)


# A match is a formula if it has the group `formula`. Markdown needs the backslash of \( and \[ doubled.
IN_MARKDOWN = _finder(r"\\\\", rf"\\\\?\$|\\`|{_CODE}")
IN_TEXT = _finder(r"\\", r"\\\$")

MOST_DEFINITIONS = 50  # formulas. Each is read again with every other formula.
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)(?![a-zA-Z])")

# What JupyterLab's MathJax accepts, in terms that the converter knows. MathJax numbers no equation unasked.
MACROS = {
    "tag": r"\qquad\text{(#1)}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "LaTeX": r"\text{LaTeX}",
    "TeX": r"\text{TeX}",
    "textnormal": r"\text{#1}",
    "pmb": r"\boldsymbol{#1}",
    "dotsc": r"\ldots",
    "dotsb": r"\cdots",
}
REWRITTEN = {
    r"\\(begin|end)\{(align|gather|multline|equation)\}": r"\\\1{\2*}",
    r"\\begin\{(align(ed)?at\*?\}\{\d+\}|split\}|flalign\*?\}|aligned\}\[[tbc]\])": r"\\begin{aligned}",
    r"\\end\{(align(ed)?at\*?|split|flalign\*?)\}": r"\\end{aligned}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{darray}{rcl}",
    r"\\end\{eqnarray\*?\}": r"\\end{darray}",
    r"\\(begin|end)\{smallmatrix\}": r"\\\1{matrix}",
    r"(\\(?:left|right|[bB]igg?[lr]?))\s*<": r"\1\\langle ",
    r"(\\(?:left|right|[bB]igg?[lr]?))\s*>": r"\1\\rangle ",
    r"\\hspace\*": r"\\hspace",
    # These only adjust the look, and are left out.
    r"(?<=\\\\)\[\s*-?[\d.]+\s*[a-z]{2}\s*\]": " ",
    r"\\(label|require|href|colorbox)\{[^{}]*\}": " ",
    r"\\(text)?color\{(?!(red|green|blue|orange|purple|gray)\})[^{}]*\}": " ",
    r"\\(tiny|small|(script|footnote|normal)size|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])": " ",
    r"\\(smash|strut|hfill|(no|allow)break|(math)?[lrc]lap)(?![a-zA-Z])": " ",
    r"\\DeclareMathOperator(\*?)\s*\{?(\\[a-zA-Z]+)\}?\s*\{([^{}]*)\}": r"\\def\2{\\operatorname\1{\3}}",
}
NEW_COMMAND = re.compile(r"\\(?:re)?newcommand\s*\{?(\\[a-zA-Z]+)\}?\s*(?:\[(\d)\])?\s*")
TEXT = re.compile(r"(\\(?:text(?:rm|bf|it|tt|sf)?|mbox))\s*\{((?:[^{}]|\{[^{}]*\})*)\}")

_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "menclose"}
_TAGS |= {"mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "merror"}
_TAGS |= {"mtable", "mtr", "mtd", "mmultiscripts", "mprescripts"}
_ATTRIBUTES = {"display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "notation", "style"}
_ATTRIBUTES |= {"stretchy", "symmetric", "largeop", "movablelimits", "form", "accent", "accentunder"}
_ATTRIBUTES |= {"width", "height", "depth", "lspace", "rspace", "minsize", "maxsize"}
# As in JupyterLab, an unknown command is shown in red, and the rest of its formula is drawn.
_CONVERTER = LatexToMathML(
    macros=MACROS,
    ignore_unknown_commands=True,
    allow_unreliable_rendering=True,
    global_group=True,
    fancy_error=False,
)
_CLEANER = nh3.Cleaner(tags=_TAGS, attributes=dict.fromkeys(_TAGS, _ATTRIBUTES))


def definitions_in(texts: list[str]) -> tuple[str, ...]:
    """The formulas in a notebook's Markdown that define commands, which all its cells may use."""
    found = [each for text in texts if DEFINITION.search(text) for each in IN_MARKDOWN.finditer(text)]
    definitions = []
    for tex in [_tex(each) for each in found if DEFINITION.search(each["formula"] or "")][:MOST_DEFINITIONS]:
        with suppress(LatexError):
            _CONVERTER.convert_with_local_state(tex, displaystyle=True)
            definitions.append(tex)
    return tuple(definitions)


def formula_html(found: re.Match[str], definitions: tuple[str, ...] = ()) -> str:
    """A formula that can't be converted is shown as it was typed."""
    is_inline = bool(found["dollar"] or found["parentheses"])
    try:
        *_, mathml = _CONVERTER.convert_all(
            [*((each, True) for each in definitions), (_tex(found), not is_inline)]
        )
    except LatexError:
        return f"<code>{escape(found[0])}</code>"
    # The converter makes room for equations' numbers, which pushes a long row's last column off the page.
    return _CLEANER.clean(re.sub(r' style="width: (50|100)%"', "", mathml))


def _tex(found: re.Match[str]) -> str:
    tex = next(filter(None, found.group("dollars", "brackets", "environment", "dollar", "parentheses")))
    if r"\\" in tex and r"\begin" not in tex:
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    for pattern, replacement in REWRITTEN.items():
        tex = re.sub(pattern, replacement, tex)
    return TEXT.sub(_literal_text, NEW_COMMAND.sub(_as_def, tex))


def _as_def(command: re.Match[str]) -> str:
    """Unlike \\newcommand, \\def may replace a command that the converter has and MathJax lacks."""
    return rf"\def{command[1]}" + "".join(f"#{number + 1}" for number in range(int(command[2] or 0)))


def _literal_text(text: re.Match[str]) -> str:
    """In \\text{...}, $...$ is a formula, and signs such as _ and & stand for themselves."""
    pieces = re.split(r"(?<!\\)\$", text[2])
    for place in range(0, len(pieces), 2):
        literal = re.sub(r"(?<!\\)([_&%]|#(?!\d))", r"\\\1", pieces[place])
        pieces[place] = text[1] + "{" + re.sub(r"(?<!\\)\^", "ˆ", literal) + "}"
    return "{" + "".join(pieces) + "}"
