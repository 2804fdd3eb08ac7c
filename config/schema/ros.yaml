# A scenario's top-level `ros:` section. The defaults are in caql_ros/safety/tuning.py.
type: object
additionalProperties: false
properties:
  timeout:
    type: number
    minimum: 0.3
    maximum: 1
    description: the seconds after which a command, a guard or the hub counts as silent, from 0.3 to 1
  rearm_after:
    type: number
    exclusiveMinimum: 0
    description: the seconds without a hub after which the team must be armed again
  patience:
    type: integer
    minimum: 1
    description: the steps of 2 s without progress after which a job or a lap fails
  checkpoint_every:
    type: number
    minimum: 0
    description: the seconds between an agent's checkpoints
