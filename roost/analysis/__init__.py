"""What `roost analyse` does: it analyses a user's files, and words and adds up the results."""
