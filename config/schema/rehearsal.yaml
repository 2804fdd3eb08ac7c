# A scenario's `rehearsal`: what a simulation puts on the floor that the map lacks.
x-shared:
  - &number {type: number, minimum: -100000, maximum: 100000, description: a number with a decimal point and no unit}
  - &point {type: array, items: *number, minItems: 2, maxItems: 2, description: "[x, y] in metres"}
  - &box {type: array, items: *number, minItems: 4, maxItems: 4, description: "a box as [x_min, y_min, x_max, y_max]"}
  - &seconds {type: number, minimum: 0, description: seconds}
  - &list {type: [array, "null"], maxItems: 200}
  - &share {type: number, minimum: 0, maximum: 0.5, description: a share from 0 to 0.5}
type: [object, "null"]
additionalProperties: false
properties:
  boxes: {<<: *list, items: *box}
  doors:
    <<: *list
    items:
      type: object
      required: [box, shut]
      additionalProperties: false
      properties:
        box: *box
        shut:
          anyOf:
            - {type: number, minimum: 0, maximum: 1}
            - {type: array, items: {type: array, items: *seconds, minItems: 2, maxItems: 2}, maxItems: 1000}
          description: "a share of the time from 0 to 1, or spans in seconds such as [[10, 40], [90, 120]]"
        every: {type: number, minimum: 1, description: 1 second or more}
  people:
    <<: *list
    items:
      type: object
      required: [path]
      additionalProperties: false
      properties:
        path:
          type: array
          items: *point
          minItems: 1
          maxItems: 1000
          description: "points to walk between as [[x, y], [x, y]], or one to wander from as [[x, y]]"
        speed: {type: number, minimum: 0.05, maximum: 2, description: 0.05 to 2 metres a second}
        pause: *seconds
        radius: {type: number, minimum: 0.05, maximum: 0.5, description: 0.05 to 0.5 metres}
  slow_floor:
    <<: *list
    items:
      type: object
      required: [box]
      additionalProperties: false
      properties:
        box: *box
        factor: {type: number, minimum: 0.1, maximum: 1, description: the share of its speed that a base makes (0.1 to 1)}
  lidar:
    type: [boolean, object]
    description: "true, false, or settings such as {noise: 0.02}"
    additionalProperties: false
    properties:
      beams: {type: integer, minimum: 36, maximum: 3600, description: 36 to 3600 beams}
      rate: {type: number, minimum: 2, maximum: 20, description: 2 to 20 scans a second}
      noise: {type: number, minimum: 0, maximum: 0.2, description: 0 to 0.2 metres}
      dropout: *share
  odometry:
    type: [boolean, object]
    description: "true, false, or settings such as {veer: 2}"
    additionalProperties: false
    properties:
      distance_error: *share
      turn_error: *share
      veer: {type: number, minimum: 0, maximum: 30, description: 0 to 30 degrees a metre}
