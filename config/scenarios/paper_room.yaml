# Melo and Ribeiro's first task: two points in the unit square, each bound for a top corner.
world:
  size: [1.0, 1.0]
robots:
  - {name: robot1, model: point, start: [0.05, 0.05], goal: [0.95, 0.95]}
  - {name: robot2, model: point, start: [0.95, 0.05], goal: [0.05, 0.95]}
