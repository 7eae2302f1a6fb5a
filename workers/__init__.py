"""The dispatcher and the RQ jobs: thin callers of `service`."""
