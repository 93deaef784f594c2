# /// script
# dependencies = ["py-rattler==0.30.0"]
# ///
"""Fetch conda-forge's packages for Windows: `uv run --script THIS FOLDER PACKAGE...`."""

import asyncio
import sys

from rattler import Platform, install, solve


async def fetch(folder: str, packages: list[str]) -> None:
    windows = Platform("win-64")
    found = await solve(["conda-forge"], packages, platforms=[windows, "noarch"])
    # Packages for any system would land in Linux's folders. They are only pip and its kin.
    compiled = [package for package in found if package.subdir == "win-64"]
    await install(compiled, folder, platform=windows, show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], sys.argv[2:]))
