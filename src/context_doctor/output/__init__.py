"""Lays out a Document, once for each format."""

# Each module has `render(document) -> str`. Every command that has a view offers all of them.
FORMATS = {
    "text": "context_doctor.output.text",
    "markdown": "context_doctor.output.markdown",
    "html": "context_doctor.output.html",
}
