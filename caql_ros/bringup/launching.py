"""Runs a process plan under `ros2 launch`, with a command's options as the launch arguments."""

from __future__ import annotations

import signal
from collections.abc import Callable
from typing import Any

import click
from launch.actions import DeclareLaunchArgument, EmitEvent, ExecuteProcess, LogInfo, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited, SignalProcess
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.substitutions import TextSubstitution

from caql_ros.bringup.plan import Plan
from caql_ros.bringup.process import Process
from caql_ros.errors import InputError

GRACE = "20"  # Seconds for a last zero, checkpoint and record, before launch sends a harder signal.


def describe(command: click.Command, compose: Callable[..., Plan], **fixed: str) -> LaunchDescription:
    """A launch description that takes `command`'s parameters, but for the `fixed` ones, and runs `compose`'s plan."""
    parameters = {str(p.name): p for p in command.params if p.name not in ("as_json", *fixed)}

    def begin(context: LaunchContext) -> list[Any]:
        options = {}
        for name, parameter in parameters.items():
            text = context.launch_configurations[name]
            try:
                options[name] = parameter.type(text) if text or parameter.required else None
            except click.BadParameter as error:
                raise InputError(f"{name}:={text}: {error.message}") from error
        plan = compose(**fixed, **options)
        return [LogInfo(msg=plan.title), *_Launcher(plan).start(plan.begin())]

    return LaunchDescription([*map(_declare, parameters.values()), OpaqueFunction(function=begin)])


def _declare(parameter: click.Parameter) -> DeclareLaunchArgument:
    info = parameter.to_info_dict()
    default = None if parameter.required else "" if info["default"] is None else str(info["default"]).lower()
    return DeclareLaunchArgument(info["name"], default_value=default, description=info.get("help") or info["name"])


class _Launcher:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._running = 0
        self._apart: dict[str, ExecuteProcess] = {}

    def start(self, processes: list[Process]) -> list[Any]:
        self._running += len(processes)
        return [self._action(process) for process in processes]

    def _action(self, process: Process) -> ExecuteProcess:
        # Launch starts everything in its own process group, which a terminal signals as a whole.
        argv = ["setsid", *process.argv] if process.apart else process.argv
        action = ExecuteProcess(
            cmd=[TextSubstitution(text=word) for word in argv],
            name=process.name,
            additional_env={**self._plan.environment, **process.environment},
            output="screen",
            sigterm_timeout=GRACE,
            on_exit=lambda event, context: self._exited(process, event, context),
        )
        if process.apart:
            self._apart[process.name] = action
        return action

    def _exited(self, process: Process, event: ProcessExited, context: LaunchContext) -> list[Any]:
        plan = self._plan
        plan.over |= context.is_shutdown
        was_over = plan.over
        self._running -= 1
        self._apart.pop(process.name, None)
        actions = self.start(plan.exited(process, event.returncode))
        if not self._running:
            return self._conclude()
        if plan.over and self._running == len(self._apart):
            # Launch passes no Ctrl-C on, since it takes the terminal to have reached every process.
            ending = SignalProcess(signal_number=signal.SIGTERM, process_matcher=[*self._apart.values()].__contains__)
            actions.append(EmitEvent(event=ending))
        return [Shutdown(reason=f"{process.name} has ended")] if plan.over and not was_over else actions

    def _conclude(self) -> list[Any]:
        outcome = self._plan.conclude()

        def fail(_: LaunchContext) -> None:
            if outcome.error:
                raise outcome.error  # The one way to make `ros2 launch` exit with a failure.

        return [*([LogInfo(msg=outcome.line)] if outcome.summary else []), OpaqueFunction(function=fail)]
