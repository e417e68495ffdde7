"""Self-contained HTML pages. Every value is escaped, because users' texts go into them."""

import base64
import io
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TEMPLATES = Environment(
    loader=PackageLoader("spacy_textsim", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template_name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template_name).render(values)


def to_data_url(figure: "Figure") -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
