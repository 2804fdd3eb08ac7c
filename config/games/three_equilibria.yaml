# A team with three equilibria that a uniform start reaches equally often.
payoffs: [[7, 2, 1], [3, 5, 6], [0, 8, 4]]
inertia: [0.25, 0.75]
