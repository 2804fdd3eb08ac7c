"""The hub's side of `caql arm`, `caql stop` and `caql drop`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.parameter import Parameter
from std_srvs.srv import SetBool

from caql_ros.errors import InputError
from caql_ros.hub.run import Run
from caql_ros.messages import Membership, Point
from caql_ros.ros import protocol
from caql_ros.ros.node import RunNode

STANDS_AT = f'Set it to drop this robot: "X Y" where it stands, in metres on the map, or "{protocol.GONE}"'


class OperatorDesk:
    """Takes the operator's requests for `run`, and calls `changed` so that the robots hear of each at once."""

    def __init__(self, node: RunNode, run: Run, now: Callable[[], float], changed: Callable[[], None]) -> None:
        self._run, self._now, self._changed = run, now, changed
        node.create_service(SetBool, protocol.ARM, self._arm)
        self._indices = {protocol.STANDS_AT + name: index for index, name in enumerate(node.scenario.names)}
        for index, name in enumerate(node.scenario.names):
            node.create_service(SetBool, protocol.topic(name, protocol.DROP), partial(self._drop, index))
            descriptor = ParameterDescriptor(description=STANDS_AT)
            node.declare_parameter(protocol.STANDS_AT + name, "", descriptor, ignore_override=True)
        node.add_on_set_parameters_callback(self._place)

    def _arm(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            response.message = self._run.arm(self._now())
        else:
            self._run.disarm("disarmed by the operator")
        self._changed()
        response.success = not response.message
        return response

    def _drop(self, index: int, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        response.message = self._enlist(index, Membership.DROPPED if request.data else Membership.MEMBER)
        response.success = not response.message
        return response

    def _place(self, parameters: list[Parameter]) -> SetParametersResult:
        for parameter in parameters:
            if parameter.name in self._indices and (refusal := self._put(parameter)):
                return SetParametersResult(successful=False, reason=refusal)
        return SetParametersResult(successful=True)

    def _put(self, parameter: Parameter) -> str:
        index = self._indices[parameter.name]
        if parameter.value == protocol.GONE:
            return self._enlist(index, Membership.GONE)
        try:
            x, y = map(float, str(parameter.value).split())
        except ValueError:
            return STANDS_AT
        return self._enlist(index, Membership.PLACED, (x, y))

    def _enlist(self, index: int, membership: Membership, at: Point | None = None) -> str:
        try:
            self._run.enlist(index, membership, at)
        except InputError as error:
            return str(error)
        self._changed()
        return ""
