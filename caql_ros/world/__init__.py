"""The scenario: its floor, its robots and their rewards, and a fast simulator of whole steps."""
