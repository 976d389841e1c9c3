"""What every method needs around it: checks, colour, hot pixels, padding and tiling."""
