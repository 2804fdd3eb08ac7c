"""Other methods, which drive the same simulated robots as our Pilots."""
