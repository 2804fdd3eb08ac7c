# The penalty game of Claus and Boutilier (1998), with k = -100.
payoffs: [[10, 0, -100], [0, 2, 0], [-100, 0, 10]]
inertia: 0.5
