# Lattice gas: a flat plate across the stream, with a pair of standing eddies behind it.
solver: lattice-gas
constants:
  L: 96                             # the plate's length, in links
  U: 0.15                           # links per step
mesh:
  sites: [958, 560]
  solid: abs(x - 3*L) < 2 && abs(y - Ly/2) < L/2
physics:
  density: 0.25
  length: L
boundaries:
  xmin: {type: inflow, u: U}
  xmax: outflow
  y: slip
initial: {u: U}
time: {steps: 100000}
output:
  block: 8
  average: {from: 25000}
