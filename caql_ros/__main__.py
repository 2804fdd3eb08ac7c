"""`python -m caql_ros`."""

from caql_ros.cli.main import main

if __name__ == "__main__":
    main()
