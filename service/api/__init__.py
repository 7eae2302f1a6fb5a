"""The HTTP API: Flask routes over the use cases, with marshmallow to validate requests."""
