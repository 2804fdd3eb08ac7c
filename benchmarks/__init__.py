"""Benchmarks. `python -m benchmarks` lists the sections, and docs/benchmarks.md describes them."""
