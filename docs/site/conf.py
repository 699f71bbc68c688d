"""Sphinx's settings. The site is the README, the changelog and docs/, in the order of the README's table."""

import builtins
import inspect
import re
import shutil
from pathlib import Path

import floptle_arcade

# isort: split
import arcade

project = html_title = "floptle-arcade"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
myst_heading_anchors = 3
myst_enable_extensions = ["html_image"]

html_theme = "furo"
html_show_copyright = html_copy_source = False

default_role = "literal"  # so that a docstring's backticks mean what they do in Markdown
_DOCUMENTED_APART = [*floptle_arcade.__all__, *arcade.__all__, *dir(builtins), "Enum", "Generic", "Protocol"]
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "inherited-members": ",".join(_DOCUMENTED_APART),  # which leaves those of private bases
    "member-order": "bysource",
    "show-inheritance": True,
}
autodoc_inherit_docstrings = False
python_use_unqualified_type_names = True
maximum_signature_line_length = 90


def add_navigation(app, page, source):
    """Here and not in the README, which must read well as plain Markdown."""
    if page != root_doc:
        return
    groups = {
        caption: re.findall(r"^\| \[.*?\]\((.*?)\)", rows, re.MULTILINE)
        for caption, rows in re.findall(r"^\| \*\*(\w+)\*\* \| \|\n((?:\| \[.*\n)+)", source[0], re.MULTILINE)
    }
    groups["Reference"].append("docs/site/api")
    groups["Contributing"] = ["docs/contributing/README", "docs/contributing/[a-z]*"]
    for caption, pages in groups.items():
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages, "```", ""])


def skip_member(app, what, name, member, skip, options):
    """Overrides, which their base describes, and the slots of arcade's sprites."""
    is_override = inspect.isfunction(member) and not member.__doc__
    return skip or is_override or name in arcade.Sprite.__slots__


def add_index(app, error):
    if not error and app.builder.name == "html":
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app):
    from pygments.lexers.rust import RustLexer

    app.add_lexer("ron", RustLexer)
    app.connect("source-read", add_navigation)
    app.connect("autodoc-skip-member", skip_member)
    app.connect("build-finished", add_index)
