# Lattice gas: a body force drives a parabolic flow between two walls.
solver: lattice-gas
constants:
  a: 6.0e-6
  nu: 0.075                         # at half filling
mesh: {sites: [4096, 64]}
physics:
  density: 0.5
  force: [a, 0]
boundaries: {x: periodic, y: wall}
time: {steps: 60000}
exact:
  mean_u: a / (2*nu) * y * (Ly - y)
output:
  block: 2
  average: {from: 25000}
