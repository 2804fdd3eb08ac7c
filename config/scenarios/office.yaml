# Two Burgers cross an office that is not quite as its map says. They find their way by lidar and drifting odometry.
# Two rooms share a door, and each has another to the hall.
world:
  size: [7.0, 5.0]
  obstacles:
    - [0.0, 1.6, 1.0, 1.7]  # the hall's wall, with a door into each room
    - [2.0, 1.6, 5.0, 1.7]
    - [6.0, 1.6, 7.0, 1.7]
    - [3.45, 1.7, 3.55, 2.7]  # the wall between the rooms
    - [3.45, 3.7, 3.55, 5.0]
    - [1.4, 4.3, 2.8, 5.0]  # desks
    - [4.2, 4.3, 5.6, 5.0]
    - [3.2, 0.0, 3.8, 0.3]  # a cupboard in the hall
places:
  west_desk: [0.6, 3.2]
  east_desk: [6.4, 3.2]
  entrance: [0.5, 0.6, east]
  printer: [6.5, 0.6, west]
robots:
  - {name: robot1, model: burger, start: [0.6, 3.2], goal: east_desk}
  - {name: robot2, model: burger, start: [6.4, 3.2], goal: west_desk, heading: west}
rehearsal:
  boxes: [[1.9, 3.0, 2.3, 3.4]]  # a parcel in the straight way
  doors:
    - {box: [3.45, 2.7, 3.55, 3.7], shut: [[60, 120]], every: 180}  # between the rooms
  people:
    - {path: [[1.2, 0.8], [5.5, 0.8], [5.5, 3.8]], pause: 8}
  slow_floor:
    - {box: [4.0, 2.2, 5.0, 4.0], factor: 0.6}  # a rug
  lidar: true
  odometry: true
