"""What users run and import: the command line, `roost.client`, `roost.sim` and `roost.env`."""
