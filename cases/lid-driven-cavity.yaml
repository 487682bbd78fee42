# LES solver without a subgrid model: a sliding lid stirs a square box at Re = 1000.
solver: les
mesh:
  cells: [96, 1, 96]
  size: [1, 1, 1]
physics: {viscosity: 1/1000, subgrid: none}
boundaries:
  x: wall
  zmin: wall
  zmax: {type: wall, u: 1}
time: {end: 40}
output: {interval: 5}
