# The settings of the papers' two learners, under a scenario's `learning`. Their defaults stand with the learners.
properties:
  online:
    type: object
    additionalProperties: false
    properties:
      partition: {enum: [hard, soft]}
      rule: {enum: [per_cell, equation_9]}
      step_size: {enum: [non_vanishing, one_over_n]}
  phased:
    type: object
    additionalProperties: false
    properties:
      phase_steps: {type: integer, minimum: 1}
