"""Choosing one own move from a game that every robot sees alike, without messages."""
