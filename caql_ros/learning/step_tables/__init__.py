"""`replay`'s values for TurtleBots in the step simulator, where all move in shared steps. No Pilot uses them."""
