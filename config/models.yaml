# Metres, kilograms, radians, seconds. `radius` is what the body sweeps when it turns in place.
# The TurtleBot3 firmware sets no ramp: its accelerations here are the limits that our controller keeps to.
burger:
  radius: 0.124
  length: 0.138
  width: 0.178
  height: 0.192
  mass: 1.0
  body_x: -0.032
  wheel_separation: 0.160
  wheel_radius: 0.033
  casters: [[-0.081, 0.0]]
  max_speed: 0.21       # the firmware clamps at 0.211
  max_turn_rate: 2.64
  max_accel: 1.0
  max_turn_accel: 6.0
waffle_pi:
  radius: 0.238
  length: 0.281
  width: 0.306
  height: 0.141
  mass: 1.8
  body_x: -0.064
  wheel_separation: 0.287
  wheel_radius: 0.033
  casters: [[-0.177, 0.064], [-0.177, -0.064]]
  max_speed: 0.26
  max_turn_rate: 1.82
  max_accel: 1.0
  max_turn_accel: 6.0
turtlebot4:
  radius: 0.171
  length: 0.342
  width: 0.339
  height: 0.351
  mass: 3.95
  body_x: 0.0
  wheel_separation: 0.233
  wheel_radius: 0.03575
  casters: [[0.125, 0.0]]
  max_speed: 0.306
  max_turn_rate: 1.9
  max_accel: 0.9
  max_turn_accel: 7.725
point:                  # the paper's robot: it has no body, and moves only in whole steps
  radius: 0.0
  max_speed: 0.0
  max_turn_rate: 0.0
