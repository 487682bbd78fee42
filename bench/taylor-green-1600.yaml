# The Taylor-Green vortex at Re = 1600. The ends of z are planes of symmetry of the periodic flow.
solver: les
mesh:
  cells: [256, 256, 256]
  size: [2*pi, 2*pi, 2*pi]
physics: {viscosity: 1/1600, subgrid: none}
boundaries: {z: slip}
initial:
  u: sin(x) * cos(y) * cos(z)
  v: -cos(x) * sin(y) * cos(z)
time: {end: 14}
output:
  series: {every: 5}
