# Four Burgers, one from each arm of a crossroads, each bound for the arm opposite.
world:
  size: [5.0, 5.0]
  obstacles: [[0.0, 0.0, 1.9, 1.9], [3.1, 0.0, 5.0, 1.9], [0.0, 3.1, 1.9, 5.0], [3.1, 3.1, 5.0, 5.0]]
robots:
  - {name: robot1, model: burger, start: [0.5, 2.5], goal: [4.5, 2.5]}
  - {name: robot2, model: burger, start: [4.5, 2.5], goal: [0.5, 2.5], heading: west}
  - {name: robot3, model: burger, start: [2.5, 0.5], goal: [2.5, 4.5], heading: north}
  - {name: robot4, model: burger, start: [2.5, 4.5], goal: [2.5, 0.5], heading: south}
