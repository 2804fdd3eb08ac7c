# What a running team can be asked, as JSON. docs/jobs.md names the topics.
x-shared:
  - &number {type: number, minimum: -100000, maximum: 100000, description: a finite number}
  - &label {type: string, pattern: '^(?! )[\w .:/@+-]{1,64}(?<! )\Z', description: "1 to 64 letters, digits, spaces and .:/@+-_"}
  - &dwell {type: number, minimum: 0, maximum: 86400, description: 0 to 86400 seconds}
  - &place
    type: [string, array]
    maxLength: 64
    items: *number
    minItems: 2
    maxItems: 3
    description: "a place's name, [x, y] in metres, or [x, y, degrees]"
job:
  type: object
  required: [places]
  additionalProperties: false
  properties:
    version: {const: 1}
    job: *label
    robot: {type: [string, "null"], maxLength: 64}
    preempt: {type: boolean}
    dwell: *dwell
    places:
      type: array
      minItems: 1
      maxItems: 100
      description: a list of 1 to 100 places
      items:
        <<: *place
        type: [string, array, object]
        required: [place]
        additionalProperties: false
        properties: {place: *place, dwell: *dwell}
keep_out:
  type: object
  required: [name, box]
  additionalProperties: false
  properties:
    version: {const: 1}
    request: *label
    name: *label
    box:
      type: [array, "null"]
      items: *number
      minItems: 4
      maxItems: 4
      description: "[x_min, y_min, x_max, y_max] in metres, or null to lift it"
