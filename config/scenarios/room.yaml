# Two Burgers cross an open room, each to the far corner, so their paths must cross.
world:
  size: [3.0, 3.0]
robots:
  - {name: robot1, model: burger, start: [0.5, 0.5], goal: [2.5, 2.5]}
  - {name: robot2, model: burger, start: [2.5, 0.5], goal: [0.5, 2.5], heading: west}
