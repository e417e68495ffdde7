"""Self-contained HTML pages. Every value is escaped, because users' texts go into them."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template_name: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template_name).render(values)
