# The settings of the papers' two learners, under a scenario's `learning`. Their defaults stand with the learners.
properties:
  online:
    type: object
    additionalProperties: false
    properties:
      partition: {enum: [hard, soft]}
      sigma: {type: number, minimum: 0.01}
      cell: &cell {type: number, minimum: 0.02, description: a cell's greatest width of at least 0.02 metres}
      rule: {enum: [per_cell, equation_9]}
      step_size: {enum: [non_vanishing, one_over_n]}
      step_floor: {type: number, exclusiveMinimum: 0, maximum: 1}
      step_delay: {type: number, minimum: 1}
      epsilon: {type: number, minimum: 0}
      epsilon_power: {type: number, minimum: 0}
      repeat: {type: number, minimum: 0, exclusiveMaximum: 1, description: a probability below 1}
      parallel: {type: integer, minimum: 1, maximum: 10000}
  phased:
    type: object
    additionalProperties: false
    properties:
      <<: &own
        cost: {enum: [team, own]}
        sees: {enum: [team, nearest, self]}
        cell: *cell
        rho: &probability {type: number, minimum: 0, maximum: 1, description: a probability from 0 to 1}
        delta: {type: number, minimum: 0}
        inertia: *probability
        discount: {type: number, minimum: 0, exclusiveMaximum: 1}
      phase_steps: {type: integer, minimum: 1}
      robots:
        type: object
        additionalProperties: {type: object, additionalProperties: false, properties: *own}
