"""Sphinx's settings. The site is the README, the changelog and docs/, in the order of the README's table."""

import re
import shutil
from pathlib import Path

project = html_title = "floptle-arcade"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
myst_heading_anchors = 3
myst_enable_extensions = ["html_image"]

html_theme = "furo"
html_show_copyright = html_copy_source = False

default_role = "literal"  # so that a docstring's backticks mean what they do in Markdown
autodoc_default_options = {"members": True, "member-order": "bysource", "show-inheritance": True}
autodoc_inherit_docstrings = False
autodoc_preserve_defaults = True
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


def add_index(app, error):
    if not error:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app):
    from pygments.lexers.rust import RustLexer

    app.add_lexer("ron", RustLexer)
    app.connect("source-read", add_navigation)
    app.connect("build-finished", add_index)
