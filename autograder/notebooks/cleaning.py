"""Takes out of a student's HTML all that could run, load a file, or reach the page around it."""

import base64
import re

import nh3

STYLES = {
    "color",
    "background",
    "background-color",
    "text-align",
    "font-weight",
    "font-style",
    "text-decoration",
}


def cleaned(html: str) -> str:
    """In the result every < starts a tag, and every attribute is in double quotes."""
    return _CLEANER.clean(re.sub(r"(?s)<svg\b.*?(?:</svg>|\Z)", lambda found: svg_picture(found[0]), html))


def svg_picture(svg: str) -> str:
    """An <img> that shows the drawing. There none of its scripts runs."""
    if "xmlns=" not in svg:
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}" alt="A drawing">'


def _local_only(tag: str, attribute: str, value: str) -> str | None:
    """A picture's path stays, for the page to find among the files that were handed in."""
    if attribute == "src":
        is_path = re.fullmatch(r"(?:\./)?\w[\w%+. -]*(?:/\w[\w%+. -]*)*", value)
        return value if is_path or value.startswith(("data:image/", "attachment:")) else None
    if attribute == "style":
        return None if re.search(r"(?i)url|image|\\", value) else value
    if attribute == "href":
        return value if value.startswith(("http://", "https://", "mailto:")) else None
    return value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"font", "tfoot"},
    attributes=nh3.ALLOWED_ATTRIBUTES | {"*": {"style", "align"}, "font": {"color"}},
    attribute_filter=_local_only,
    filter_style_properties=STYLES,
    url_schemes={"http", "https", "mailto", "data", "attachment"},
)
