# Eight Burgers cross a warehouse between six shelves. Each aisle is just wide enough for two to pass.
world:
  size: [8.6, 5.5]
  obstacles:
    - [1.5, 1.0, 3.8, 1.5]
    - [4.8, 1.0, 7.1, 1.5]
    - [1.5, 2.5, 3.8, 3.0]
    - [4.8, 2.5, 7.1, 3.0]
    - [1.5, 4.0, 3.8, 4.5]
    - [4.8, 4.0, 7.1, 4.5]
robots:
  - {name: robot1, model: burger, start: [0.5, 0.5], goal: [8.1, 5.0]}
  - {name: robot2, model: burger, start: [0.5, 2.0], goal: [8.1, 3.5]}
  - {name: robot3, model: burger, start: [0.5, 3.5], goal: [8.1, 2.0]}
  - {name: robot4, model: burger, start: [0.5, 5.0], goal: [8.1, 0.5]}
  - {name: robot5, model: burger, start: [8.1, 0.5], goal: [0.5, 5.0], heading: west}
  - {name: robot6, model: burger, start: [8.1, 2.0], goal: [0.5, 3.5], heading: west}
  - {name: robot7, model: burger, start: [8.1, 3.5], goal: [0.5, 2.0], heading: west}
  - {name: robot8, model: burger, start: [8.1, 5.0], goal: [0.5, 0.5], heading: west}
