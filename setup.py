"""Installs the package, for colcon and for pip alike. Its name, version and licence stand in package.xml."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

NAME = "caql_ros"
MANIFEST = ElementTree.parse("package.xml").getroot()
MESSAGES = ["diagnostic-msgs", "geometry-msgs", "nav-msgs", "sensor-msgs", "std-msgs", "std-srvs", "visualization-msgs"]
TEST = ["pytest", "hypothesis", "psutil"]


def files_under(folder: str) -> list[Path]:
    return sorted(path for path in Path(folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts)


setup(
    name=NAME,
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license=MANIFEST.findtext("license"),
    maintainer=MANIFEST.findtext("maintainer"),
    packages=find_packages(include=[NAME, f"{NAME}.*"]),
    package_data={NAME: [str(path) for path in files_under("config")], "": ["templates/*.j2"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"lib/{NAME}", [str(path) for path in files_under("scripts")]),
        *(
            (f"share/{NAME}/{path.parent}", [str(path)])
            for folder in ("config", "launch", "worlds")
            for path in files_under(folder)
        ),
    ],
    entry_points={"console_scripts": [f"caql = {NAME}.cli.main:main"]},
    python_requires=">=3.10",
    install_requires=[
        "numpy>=1.21",
        "scipy>=1.8",
        "PyYAML>=5.4",
        "jsonschema>=3.2",
        "click>=8.0",
        "rich>=11.2",
        "matplotlib>=3.5",
        "Pillow>=9.0",
        "joblib>=0.17",
        "Jinja2>=3.0",
    ],
    extras_require={
        "ros": ["ros-rclpy[fastrtps]", *(f"ros-{name}" for name in MESSAGES)],
        # Gymnasium 1.4 needs NumPy 1.22, so pip would replace Ubuntu 22.04's by one that its SciPy cannot load.
        "pettingzoo": ["pettingzoo>=1.24", "gymnasium<1.4; python_version<'3.11'"],
        "test": TEST,
        "dev": [
            *TEST,
            "ruff",
            "mypy",
            "types-PyYAML",
            "import-linter",
            "build",
            *(f"colcon-{name}" for name in ("core", "ros", "bash", "python-setup-py", "recursive-crawl")),
        ],
    },
    zip_safe=False,
)
