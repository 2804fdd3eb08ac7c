"""Install packages from conda-forge, with no conda: `conda_env.py PREFIX SPEC...` makes PREFIX and PREFIX/activate."""

import asyncio
import sys
from pathlib import Path

import rattler
from rattler.shell import ActivationVariables, PathModificationBehavior, Shell, activate


async def install(prefix: Path, specs: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix)
    variables = ActivationVariables(None, [], PathModificationBehavior.Prepend)
    (prefix / "activate").write_text(activate(prefix, variables, Shell.bash).script)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
