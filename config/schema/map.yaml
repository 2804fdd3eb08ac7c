# A Nav2 map's YAML file. Other keys are ignored, as Nav2 ignores them.
type: object
description: a Nav2 map file, with image, resolution, origin, negate, occupied_thresh and free_thresh
required: [image, resolution, origin, negate, occupied_thresh, free_thresh]
properties:
  image: {type: string, minLength: 1}
  resolution: {type: number, minimum: 0.001, description: metres a pixel}
  origin: {type: array, items: {type: number}, minItems: 3, maxItems: 3, description: "[x, y, yaw]"}
  negate: {type: [number, boolean]}
  occupied_thresh: {type: number, minimum: 0, maximum: 1}
  free_thresh: {type: number, minimum: 0, maximum: 1}
  mode: {type: string}
