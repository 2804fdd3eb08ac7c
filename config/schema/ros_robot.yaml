# One robot's `ros:` key: how its real base is wired. Simulations read only the limits of odometry and battery.
type: object
additionalProperties: false
properties:
  localization: {enum: [odom, mocap, amcl], description: "odom, mocap or amcl"}
  cmd_vel: &topic
    type: string
    pattern: '^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$'
    description: "a topic name: with a leading / as it stands, otherwise under the robot's name"
  cmd_vel_type: {enum: [auto, Twist, TwistStamped], description: "auto, Twist or TwistStamped"}
  odom: *topic
  odometry_budget: {type: number, exclusiveMinimum: 0, description: the metres that the robot may drive with no scan to fix its pose}
  odometry_drift:
    type: number
    minimum: 0
    maximum: 0.5
    description: "the share by which odometry's distances and turns may be wrong, such as 0.01"
  mocap: *topic
  mocap_up: {enum: [y, z], description: "y or z, the axis that points up in the motion capture's frame"}
  mocap_origin: &pose
    type: array
    items: {type: number}
    minItems: 3
    maxItems: 3
    description: "[x, y, heading] in metres and degrees"
  amcl_pose: *topic
  scan: &optional_topic
    <<: *topic
    type: [string, boolean]
    description: "a topic name, true for the usual one, or false to do without"
  scan_mount: *pose
  scan_sees_walls: {type: boolean, description: "false where the floor plan's walls are only taped on the floor"}
  battery: *optional_topic
  battery_low: {type: number, minimum: 0, maximum: 0.9, description: "a fraction of full charge, such as 0.15"}
  odom_frame: &frame {type: string, pattern: '^[A-Za-z_][A-Za-z0-9_/]*$', description: the name of a TF frame}
  base_frame: *frame
  tf: *topic
