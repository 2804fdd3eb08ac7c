# Two Burgers swap the ends of one side of a ring. They meet head on, and pass by keeping to opposite walls.
world:
  size: [5.0, 5.0]
  obstacles: [[1.0, 1.0, 4.0, 4.0]]
robots:
  - {name: robot1, model: burger, start: [0.5, 4.5], goal: [4.5, 4.5]}
  - {name: robot2, model: burger, start: [4.5, 4.5], goal: [0.5, 4.5]}
