"""The `caql` command."""
