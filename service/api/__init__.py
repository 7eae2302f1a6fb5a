"""The HTTP API: Flask routes over the use cases, with marshmallow at the door."""
