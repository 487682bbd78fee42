# Lattice gas: a body force drives a parabolic flow between two walls.
solver: lattice-gas
constants:
  a: 1.0e-5                         # for a peak speed of 0.05
  nu: 0.0755                        # at half filling; the summary gives it as `viscosity`
mesh: {sites: [256, 64]}
physics:
  density: 0.5
  force: [a, 0]
boundaries: {x: periodic, y: wall}
time: {steps: 800000}
exact:
  mean_u: a / (2*nu) * y * (Ly - y)
output:
  block: 4
  average: {from: 30000}
