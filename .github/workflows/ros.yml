name: ROS 2
on: [push, pull_request]
permissions:
  contents: read
jobs:
  colcon:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy, lyrical]
    container:
      image: ros:${{ matrix.distro }}-ros-base
      options: --privileged # Tests make network namespaces.
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/caql_ros
      - name: Install the dependencies
        run: |
          apt-get update
          apt-get install -y iproute2 nftables python3-pip
          rosdep update
          rosdep install --from-paths src --ignore-src -y
          # apt's SciPy loads only with apt's NumPy, so pip must keep it.
          PIP_BREAK_SYSTEM_PACKAGES=1 pip install pettingzoo "numpy==$(python3 -c 'import numpy; print(numpy.__version__)')"
      - name: Build
        run: source /opt/ros/${{ matrix.distro }}/setup.bash && colcon build
      - name: Drive two laps
        run: |
          source install/setup.bash
          src/caql_ros/tools/loopback ros2 launch caql_ros corridor.launch.py laps:=2 headless:=true
      - name: Test
        run: |
          source install/setup.bash
          src/caql_ros/tools/loopback colcon test --return-code-on-test-failure --event-handlers console_direct+ \
            --pytest-args -m 'not soak and not desktop and not gazebo'
