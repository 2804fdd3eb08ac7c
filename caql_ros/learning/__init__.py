"""Partitions of the floor, and learners of the value of joint moves."""
