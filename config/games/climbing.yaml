# The climbing game of Claus and Boutilier (1998).
payoffs: [[11, -30, 0], [-30, 7, 6], [0, 0, 5]]
inertia: 0.5
