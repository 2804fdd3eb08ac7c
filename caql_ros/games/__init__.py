"""Matrix and stochastic games, their best-reply dynamics, and where those end."""
