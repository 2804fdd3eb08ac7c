<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>caql_ros</name>
  <version>0.2.1</version>
  <description>Teams of robots that learn to share a floor, by coordinated approximate Q-learning</description>
  <maintainer email="maintainers@caql-ros.example">caql_ros maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>rclpy</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>lifecycle_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>ros2launch</exec_depend>

  <exec_depend>python3-click</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-joblib</exec_depend>
  <exec_depend>python3-jsonschema</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <!-- Simulators and RViz. Aboard a robot, leave them out by running rosdep with CAQL_ABOARD=1. -->
  <exec_depend condition="$CAQL_ABOARD != 1 and $ROS_DISTRO == humble">gazebo_ros</exec_depend>
  <exec_depend condition="$CAQL_ABOARD != 1 and $ROS_DISTRO == humble">gazebo_plugins</exec_depend>
  <exec_depend condition="$CAQL_ABOARD != 1 and $ROS_DISTRO != humble">ros_gz_bridge</exec_depend>
  <exec_depend condition="$CAQL_ABOARD != 1 and $ROS_DISTRO != humble">ros_gz_interfaces</exec_depend>
  <exec_depend condition="$CAQL_ABOARD != 1 and $ROS_DISTRO != humble">ros_gz_sim</exec_depend>
  <exec_depend condition="$CAQL_ABOARD != 1">rviz2</exec_depend>

  <test_depend>nav2_msgs</test_depend>
  <test_depend>python3-hypothesis</test_depend>
  <test_depend>python3-psutil</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
