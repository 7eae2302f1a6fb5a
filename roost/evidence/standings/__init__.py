"""A ladder's standings, which the server shows and the verifier computes again from the log."""
