# A scenario file. ros.yaml, ros_robot.yaml, rehearsal.yaml and learners.yaml give the keys of their own parts.
x-shared:
  - &number {type: number, minimum: -100000, maximum: 100000, description: a number with a decimal point and no unit}
  - &positive {type: number, exclusiveMinimum: 0, maximum: 100000, description: a number above 0 with no unit}
  - &point {type: array, items: *number, minItems: 2, maxItems: 2, description: "[x, y] in metres"}
  - &box {type: array, items: *number, minItems: 4, maxItems: 4, description: "[x_min, y_min, x_max, y_max] in metres"}
  - &heading
    anyOf: [{type: number}, {enum: [east, north, west, south]}]
    description: east, north, west, south, or degrees anticlockwise from east
  - &place
    type: array
    items: [*number, *number, *heading]
    minItems: 2
    maxItems: 3
    description: "[x, y] in metres, or [x, y, degrees]"
  - &named_point {<<: *point, type: [array, string, integer], description: "[x, y] in metres, or a name under `places`"}
type: object
description: a scenario, with the keys `world` and `robots`
required: [world, robots]
additionalProperties: false
properties:
  world:
    type: object
    additionalProperties: false
    dependencies: {turn: [map]}
    properties:
      size: {type: array, items: *positive, minItems: 2, maxItems: 2, description: "[width, height] in metres"}
      obstacles:
        type: [array, "null"]
        maxItems: 2000
        items:
          type: array
          items: *number
          minItems: 4
          maxItems: 4
          description: "a list of boxes, each [x_min, y_min, x_max, y_max]"
      map: {type: string, minLength: 1}
      cell: *positive
      turn:
        anyOf: [{type: number, minimum: -180, maximum: 180}, {const: auto}]
        description: degrees anticlockwise, or `auto`
  robots:
    type: array
    minItems: 1
    maxItems: 100
    description: a list of 1 to 100 robots
    items:
      type: object
      required: [name, model, start]
      additionalProperties: false
      properties:
        name:
          type: string
          pattern: '^(?!team\Z)[A-Za-z](_?[A-Za-z0-9])*\Z'
          maxLength: 40
          description: a ROS name other than `team` (a letter, then letters, digits and single underscores)
        model: {type: string}
        start: *point
        goal: *named_point
        home: {<<: *place, type: [array, string, integer], description: "[x, y], [x, y, degrees], or a name under `places`"}
        stations: {type: array, items: *named_point, minItems: 2, maxItems: 100}
        dwell: {type: number, minimum: 0, description: seconds}
        heading: *heading
        step: {<<: *point, description: "[shortest, longest] in metres"}
        margin: {type: number, minimum: 0.02, maximum: 0.5, description: 0.02 to 0.5 metres}
  models:
    type: object
    propertyNames: {type: string, not: {const: point}}
    additionalProperties:
      type: object
      required: [radius, max_speed, max_turn_rate]
      additionalProperties: false
      properties:
        radius: {type: number, minimum: 0.03, maximum: 1, description: the swept radius from 0.03 to 1 metre}
        length: *positive
        width: *positive
        height: *positive
        mass: *positive
        body_x: *number
        wheel_separation: *positive
        wheel_radius: *positive
        casters: {type: array, items: *point, minItems: 1}
        max_speed: *positive
        max_turn_rate: *positive
        max_accel: *positive
        max_turn_accel: *positive
  moves: {enum: [4, 8], description: "4 for N, S, E and W, or 8 with the diagonals"}
  places:
    type: [object, "null"]
    maxProperties: 1000
    propertyNames:
      type: [string, integer]
      pattern: '^[^\s,:-][^,:\x00-\x1f]*\Z'  # `caql send` reads a comma, a colon or a first dash otherwise.
      maxLength: 40
      description: a name of up to 40 characters that has no comma or colon and does not start with a dash
    additionalProperties: *place
  one_way:
    type: [array, "null"]
    maxItems: 2000
    items:
      type: object
      required: [box, heading]
      additionalProperties: false
      properties: {box: *box, heading: *heading}
  slow_zones:
    type: [array, "null"]
    maxItems: 2000
    items:
      type: object
      required: [box, speed]
      additionalProperties: false
      properties:
        box: *box
        speed: {type: number, minimum: 0.02, description: a top speed of at least 0.02 metres a second}
  goal_tolerance: {type: number, minimum: 0.05, maximum: 2, description: 0.05 to 2 metres}
  rewards:
    type: object
    additionalProperties: false
    properties:
      goal: *positive
      crash: {type: number, exclusiveMaximum: 0, description: a penalty below 0}
      crash_distance: *positive
      discount: {type: number, minimum: 0, maximum: 0.999}
  learning:
    type: object
    additionalProperties: false
    properties:
      learner: {type: string}
      partition: {enum: [hard, soft]}
      cell: {type: number, minimum: 0.02, maximum: 1, description: a cell's width from 0.02 to 1 metre}
  abap:
    type: object
    additionalProperties: false
    properties:
      epsilon: {type: number, minimum: 0}
      neighbours: {type: integer, minimum: 1, maximum: 1000}
      sample: {type: integer, minimum: 1, maximum: 100}
      history: {type: integer, minimum: 1, maximum: 100000}
      radius: *positive
      group: {type: integer, minimum: 2, maximum: 5}
      similarity: {type: string, description: "module:function"}
      compare: {enum: [positions, sets]}
      ties: {enum: [value, random]}
