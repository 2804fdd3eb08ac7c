"""The rules that stop a robot. They depend on nothing that was learned, and on no agreement between robots."""
