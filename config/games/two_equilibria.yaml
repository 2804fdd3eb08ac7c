# A team with a good and a poor equilibrium. Agent 1 picks the row.
payoffs: [[0, -1], [-1, 1]]
inertia: [0.25, 0.75]
