"""What the operator does about people, and what the public is shown as a result."""
