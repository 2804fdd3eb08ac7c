# A game file, as `caql analyze` reads it. The tables' shapes and entries are checked by games/game_file.py.
type: object
description: a mapping with the keys `payoffs` and `inertia`
additionalProperties: false
required: [payoffs]
properties:
  format: {const: 1, description: "1, the only format that this version reads"}
  payoffs:
    type: [array, object]
    minProperties: 1
    description: one nested list of common rewards, or a mapping from each agent's name to such a list
  transitions:
    type: array
    description: a nested list of probabilities, indexed by state, each agent's action, and next state
  inertia:
    type: [number, array, object]
    minimum: 0
    maximum: 1
    items: &probability {type: number, minimum: 0, maximum: 1, description: a probability from 0 to 1}
    additionalProperties: *probability
    description: a probability from 0 to 1, or one for each agent
  discount:
    type: [number, array, object]
    minimum: 0
    exclusiveMaximum: 1
    items: &discount {type: number, minimum: 0, exclusiveMaximum: 1, description: a discount from 0 to below 1}
    additionalProperties: *discount
    description: a discount from 0 to below 1, or one for each agent
dependencies:
  transitions: [discount]
