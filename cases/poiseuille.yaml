# Lattice gas: a body force drives a parabolic flow between two walls.
solver: lattice-gas
constants:
  a: 2.0e-5
  nu: 0.0755                        # at half filling; the summary gives it as `viscosity`
mesh: {sites: [256, 64]}
physics:
  density: 0.5
  force: [a, 0]
boundaries: {x: periodic, y: wall}
time: {steps: 600000}
exact:
  mean_u: a / (2*nu) * y * (Ly - y)
output:
  block: 2
  average: {from: 30000}
