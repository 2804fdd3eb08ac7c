# Sixteen Burgers line the walls of a hall, and each crosses to the spot opposite.
world:
  size: [6.0, 6.0]
robots:
  - {name: robot1, model: burger, start: [0.5, 1.5], goal: [5.5, 4.5], heading: east}
  - {name: robot2, model: burger, start: [0.5, 2.5], goal: [5.5, 3.5], heading: east}
  - {name: robot3, model: burger, start: [0.5, 3.5], goal: [5.5, 2.5], heading: east}
  - {name: robot4, model: burger, start: [0.5, 4.5], goal: [5.5, 1.5], heading: east}
  - {name: robot5, model: burger, start: [5.5, 1.5], goal: [0.5, 4.5], heading: west}
  - {name: robot6, model: burger, start: [5.5, 2.5], goal: [0.5, 3.5], heading: west}
  - {name: robot7, model: burger, start: [5.5, 3.5], goal: [0.5, 2.5], heading: west}
  - {name: robot8, model: burger, start: [5.5, 4.5], goal: [0.5, 1.5], heading: west}
  - {name: robot9, model: burger, start: [1.5, 0.5], goal: [4.5, 5.5], heading: north}
  - {name: robot10, model: burger, start: [2.5, 0.5], goal: [3.5, 5.5], heading: north}
  - {name: robot11, model: burger, start: [3.5, 0.5], goal: [2.5, 5.5], heading: north}
  - {name: robot12, model: burger, start: [4.5, 0.5], goal: [1.5, 5.5], heading: north}
  - {name: robot13, model: burger, start: [1.5, 5.5], goal: [4.5, 0.5], heading: south}
  - {name: robot14, model: burger, start: [2.5, 5.5], goal: [3.5, 0.5], heading: south}
  - {name: robot15, model: burger, start: [3.5, 5.5], goal: [2.5, 0.5], heading: south}
  - {name: robot16, model: burger, start: [4.5, 5.5], goal: [1.5, 0.5], heading: south}
