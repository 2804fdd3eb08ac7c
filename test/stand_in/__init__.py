"""Stand-ins for real TurtleBots, and a lab in which tests run the product against them."""
