"""Drives `ada` with the calls that Nav2's own clients make, and prints what came of each as JSON."""

import json
import math
import sys

import rclpy
from lifecycle_msgs.srv import GetState
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

rclpy.init()
node = rclpy.create_node("basic_navigator", namespace="ada")
action, feedback = ActionClient(node, NavigateToPose, "navigate_to_pose"), []


def wait(future):
    rclpy.spin_until_future_complete(node, future)
    return future.result()


def call(kind, name):
    client = node.create_client(kind, name)
    client.wait_for_service()
    while True:  # The answer is lost if the server has not yet found this client.
        future = client.call_async(kind.Request())
        rclpy.spin_until_future_complete(node, future, timeout_sec=1.0)
        if future.done():
            return future.result()


def go(x, y, heading=0.0, frame="map"):
    goal = NavigateToPose.Goal()
    pose = goal.pose.pose
    goal.pose.header.frame_id, pose.position.x, pose.position.y = frame, x, y
    pose.orientation.z, pose.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
    feedback.clear()
    handle = wait(action.send_goal_async(goal, lambda message: feedback.append(message.feedback)))
    return handle, handle.get_result_async()


def outcome(future):
    return [wait(future).status, getattr(future.result().result, "error_msg", None)]


def tour():
    seen = {
        "panel": call(Trigger, "lifecycle_manager_navigation/is_active").success,
        "commander": call(GetState, "bt_navigator/get_state").current_state.label,
        "in_wall": outcome(go(6.0, 2.0)[1]),
        "in_odom": outcome(go(2.0, 2.0, frame="odom")[1]),
    }
    handle, result = go(7.0, 3.0)
    wait(handle.cancel_goal_async())
    seen["cancelled"] = outcome(result)
    older, newer = go(7.0, 3.0)[1], go(5.0, 2.0, 1.0)[1]
    seen["preempted"], seen["reached"] = outcome(older), outcome(newer)
    seen["feedback"] = [
        [each.current_pose.pose.position.x, each.distance_remaining, each.estimated_time_remaining.sec]
        for each in feedback
    ]
    return seen


def errand(x, y):
    """One goal. A line says when it is under way."""
    result = go(float(x), float(y))[1]
    while not (feedback or result.done()):
        rclpy.spin_once(node)
    print("under way", flush=True)
    return outcome(result)


action.wait_for_server()
print(json.dumps(errand(*sys.argv[1:]) if sys.argv[1:] else tour()))
