"""Writes ridge.tif: an invented ridge with two summits and a saddle, 6 by 4.8 km, in UTM zone 32N.

It needs python3-gdal.
"""

import math
import struct
from pathlib import Path

from osgeo import gdal, osr

COLUMNS, ROWS = 200, 160
CELL = 30.0  # m
WEST, NORTH = 497_000.0, 5_602_400.0  # the middle is at 500000, 5600000
PLAIN = 300.0  # m above the sea


def bump(along: float, across: float, length: float, width: float) -> float:
    return math.exp(-((along / length) ** 2) - (across / width) ** 2)


def height(east: float, north: float) -> float:
    """At so many metres from the middle. The crest bends, and runs about north-north-east."""
    bearing = math.radians(15)
    along = east * math.sin(bearing) + north * math.cos(bearing)
    across = east * math.cos(bearing) - north * math.sin(bearing) - 90 * math.sin(along / 600)
    spurs = 1 + 0.12 * math.sin(along / 110) * math.tanh(across / 400) ** 2
    summits = 190 * bump(along - 600, across, 650, 480) + 140 * bump(along + 700, across, 600, 420)
    knoll = 45 * bump(east - 1500, north + 900, 320, 320)
    return PLAIN + spurs * summits + knoll


def main() -> None:
    gdal.UseExceptions()
    heights = [
        round(8 * height((column + 0.5 - COLUMNS / 2) * CELL, (ROWS / 2 - row - 0.5) * CELL)) / 8
        for row in range(ROWS)
        for column in range(COLUMNS)
    ]
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(32632)
    path = str(Path(__file__).with_suffix(".tif"))
    driver = gdal.GetDriverByName("GTiff")
    raster = driver.Create(path, COLUMNS, ROWS, 1, gdal.GDT_Float32, ["COMPRESS=DEFLATE"])
    raster.SetGeoTransform((WEST, CELL, 0, NORTH, 0, -CELL))
    raster.SetSpatialRef(crs)
    raster.WriteRaster(0, 0, COLUMNS, ROWS, struct.pack(f"{len(heights)}f", *heights))
    raster.FlushCache()


if __name__ == "__main__":
    main()
