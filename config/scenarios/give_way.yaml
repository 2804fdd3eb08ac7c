# A one-lane corridor with one bay. The two Burgers swap ends, so one must pull in and let the other by.
world:
  size: [5.0, 1.3]
  obstacles: [[0.0, 0.6, 2.7, 1.3], [3.3, 0.6, 5.0, 1.3]]
robots:
  - {name: robot1, model: burger, start: [0.4, 0.3], goal: [4.6, 0.3]}
  - {name: robot2, model: burger, start: [4.6, 0.3], goal: [0.4, 0.3], heading: west}
