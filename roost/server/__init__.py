"""The processes of a running service: the embedded store, the web server and their supervisor."""
