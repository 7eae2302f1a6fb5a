"""An author's bot as a ladder's entrant: the parts of `roost bot`."""
