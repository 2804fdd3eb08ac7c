"""The way out of a jam: a complete search over the robots in it, and an order of passing that they keep by sight."""
