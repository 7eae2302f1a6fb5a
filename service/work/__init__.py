"""What falls due with no request: bots' turns and clocks."""
