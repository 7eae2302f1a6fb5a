"""An answer that a browser saves as a file."""

from flask import Response

BYTES = "application/octet-stream"
"""The type of a zip. Generated clients do not know `application/zip`."""


def download(filename: str, content: str | bytes, mimetype: str = "text/csv") -> Response:
    disposition = f'attachment; filename="{filename}"'
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return Response(content, headers=headers, mimetype=mimetype)
