# LES: wind maps and masts over a ridge, read from a GeoTIFF.
solver: les
precision: single
constants:
  friction: 0.5                     # velocity, in m/s
  z0: 0.05
mesh:
  terrain: {file: ridge.tif, wind_from: 250}   # x then points downwind
  size: [4800, 3200]
  cells: [96, 64, 28]
  top: 1200                         # above the lowest ground
  first_cell: 10
boundaries:
  xmin:
    type: inflow
    u: friction / 0.4 * ln(1 + h/z0)
    turbulence: 0.1
  xmax: outflow
  y: slip
  zmin: {type: rough, z0: z0}
initial:
  u: friction / 0.4 * ln(1 + h/z0)
time: {end: 1500}
output:
  average: {from: 600}
  above_ground: [10, 80]
  reference: [498400, 5599400]      # east and north in the raster's UTM zone
  masts:
    upwind: {at: [498400, 5599400], heights: [10, 20, 40, 80, 160]}
    crest: {at: [500000, 5600000], heights: [10, 20, 40, 80, 160]}
  lines:
    across: {from: [498400, 5599400], to: [501600, 5600600], points: 41, height: 10}
