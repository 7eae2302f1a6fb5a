"""What users run and import: the command line, `roost.client` and `roost.env`."""
