# A Taylor-Green vortex between a warm floor and a cold lid, with no subgrid model: the physics
# that CaNS has too, for the comparison on CPUs in les_speed.py.
solver: les
mesh:
  cells: [128, 128, 128]
  size: [2*pi, 2*pi, 2*pi]
physics:
  viscosity: 1/1600
  prandtl: 0.71
  subgrid: none
  reference_theta: 300
  gravity: 30
boundaries:
  x: periodic
  y: periodic
  zmin: {type: wall, theta: 300.5}
  zmax: {type: wall, theta: 299.5}
initial:
  u: sin(x) * cos(y) * cos(z)
  v: -cos(x) * sin(y) * cos(z)
  theta: 300.5 - z / (2*pi)
time: {steps: 60}
