"""Agents and teams: deciding, training, testing and saving."""
