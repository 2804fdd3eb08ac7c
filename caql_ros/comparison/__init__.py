"""Learners and coordinators side by side, over scenarios and seeds."""
