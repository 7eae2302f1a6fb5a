"""Small tools that know nothing of games or of the store."""
