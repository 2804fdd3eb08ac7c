# Melo and Ribeiro's second task: four corridors so narrow that two points pass only on opposite walls.
world:
  size: [1.0, 1.0]
  obstacles: [[0.1, 0.1, 0.9, 0.9]]
robots:
  - {name: robot1, model: point, start: [0.05, 0.05], goal: [0.95, 0.95]}
  - {name: robot2, model: point, start: [0.95, 0.05], goal: [0.05, 0.95]}
