#!/usr/bin/env python3
"""Measures a whole field on a float GeoTIFF, file to file, at 2048x2048 and 8192x8192.

Usage: scripts/raster_scale.py [GRIDHOP] [ROUNDS]

Needs GDAL's command-line tools, and 1 GB in the temporary folder. Exits with 1 if the large raster
takes over 32 bytes a cell, or over twice the small one's time a cell.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIDES = (2048, 8192)
CELLS_PER_HILL = 16


def make_raster(folder: Path, side: int) -> Path:
    """Smooth costs from 1 to 10, nearly all different, with hills of one size on every raster."""
    hills = side // CELLS_PER_HILL
    generator = random.Random(side)
    values = " ".join(f"{generator.uniform(1, 10):.6f}" for _ in range(hills * hills))
    coarse, raster = folder / "coarse.asc", folder / f"{side}.tif"
    coarse.write_text(
        f"ncols {hills}\nnrows {hills}\nxllcorner 0\nyllcorner 0\ncellsize 480\n{values}"
    )
    options = f"-q -ot Float32 -r bilinear -outsize {side} {side} -a_srs EPSG:32611".split()
    subprocess.run(["gdal_translate", *options, coarse, raster], check=True)
    return raster


def measure(gridhop: str, raster: Path, side: int) -> tuple[float, float, float]:
    """Wall and processor nanoseconds, and peak bytes, for each cell."""
    output = raster.with_name("field.tif")
    output.unlink(missing_ok=True)
    command = [gridhop, "field", raster, "--from", f"{side // 2},{side // 2}", "-o", output]
    start = time.perf_counter()
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    cells = side * side
    if status != 0 or output.stat().st_size < 8 * cells:
        sys.exit(f"{gridhop} failed on {side}x{side}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return wall * 1e9 / cells, (usage.ru_utime + usage.ru_stime) * 1e9 / cells, peak / cells


def main() -> int:
    gridhop = sys.argv[1] if len(sys.argv) > 1 else "target/release/gridhop"
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    with tempfile.TemporaryDirectory() as folder:
        rasters = [(make_raster(Path(folder), side), side) for side in SIDES]
        turns = [[measure(gridhop, *raster) for raster in rasters] for _ in range(rounds)]
    small, large = (
        [statistics.median(figure) for figure in zip(*runs, strict=True)]
        for runs in zip(*turns, strict=True)
    )
    for side, (wall, processor, peak) in zip(SIDES, (small, large), strict=True):
        print(
            f"{side}x{side}: {wall:.1f} ns, {processor:.1f} ns of CPU and {peak:.1f} bytes a cell"
        )
    print(f"time a cell grows {large[0] / small[0]:.2f}x, and CPU time {large[1] / small[1]:.2f}x")
    return int(large[2] > 32 or large[0] > 2 * small[0])


if __name__ == "__main__":
    sys.exit(main())
