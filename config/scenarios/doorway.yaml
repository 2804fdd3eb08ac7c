# Two Burgers swap rooms through a door that takes one at a time.
world:
  size: [5.0, 2.6]
  obstacles: [[2.4, 0.0, 2.6, 1.0], [2.4, 1.6, 2.6, 2.6]]
robots:
  - {name: robot1, model: burger, start: [0.7, 1.3], goal: [4.3, 1.3]}
  - {name: robot2, model: burger, start: [4.3, 1.3], goal: [0.7, 1.3], heading: west}
