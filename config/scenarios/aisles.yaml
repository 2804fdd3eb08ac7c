# Sixteen Burgers among fifteen shelves, on 26 x 11 cells of 0.6 m. Every aisle is one lane.
# It is made for endless goals: caql simulate aisles --minutes 40
world:
  size: [15.6, 6.6]
  cell: 0.6
  obstacles:
    - [1.8, 0.6, 5.4, 1.2]
    - [6.0, 0.6, 9.6, 1.2]
    - [10.2, 0.6, 13.8, 1.2]
    - [1.8, 1.8, 5.4, 2.4]
    - [6.0, 1.8, 9.6, 2.4]
    - [10.2, 1.8, 13.8, 2.4]
    - [1.8, 3.0, 5.4, 3.6]
    - [6.0, 3.0, 9.6, 3.6]
    - [10.2, 3.0, 13.8, 3.6]
    - [1.8, 4.2, 5.4, 4.8]
    - [6.0, 4.2, 9.6, 4.8]
    - [10.2, 4.2, 13.8, 4.8]
    - [1.8, 5.4, 5.4, 6.0]
    - [6.0, 5.4, 9.6, 6.0]
    - [10.2, 5.4, 13.8, 6.0]
robots:
  - {name: robot1, model: burger, start: [0.3, 0.3], goal: [15.3, 0.3]}
  - {name: robot2, model: burger, start: [0.3, 0.9], goal: [15.3, 0.9]}
  - {name: robot3, model: burger, start: [0.3, 2.1], goal: [15.3, 2.1]}
  - {name: robot4, model: burger, start: [0.3, 2.7], goal: [15.3, 2.7]}
  - {name: robot5, model: burger, start: [0.3, 3.9], goal: [15.3, 3.9]}
  - {name: robot6, model: burger, start: [0.3, 4.5], goal: [15.3, 4.5]}
  - {name: robot7, model: burger, start: [0.3, 5.7], goal: [15.3, 5.7]}
  - {name: robot8, model: burger, start: [0.3, 6.3], goal: [15.3, 6.3]}
  - {name: robot9, model: burger, start: [15.3, 0.3], goal: [0.3, 0.3], heading: west}
  - {name: robot10, model: burger, start: [15.3, 0.9], goal: [0.3, 0.9], heading: west}
  - {name: robot11, model: burger, start: [15.3, 2.1], goal: [0.3, 2.1], heading: west}
  - {name: robot12, model: burger, start: [15.3, 2.7], goal: [0.3, 2.7], heading: west}
  - {name: robot13, model: burger, start: [15.3, 3.9], goal: [0.3, 3.9], heading: west}
  - {name: robot14, model: burger, start: [15.3, 4.5], goal: [0.3, 4.5], heading: west}
  - {name: robot15, model: burger, start: [15.3, 5.7], goal: [0.3, 5.7], heading: west}
  - {name: robot16, model: burger, start: [15.3, 6.3], goal: [0.3, 6.3], heading: west}
