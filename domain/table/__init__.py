"""A table: what all games share, such as seats, clocks, results and views."""
