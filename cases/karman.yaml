# Lattice gas: a cylinder sheds a von Karman street.
solver: lattice-gas
constants:
  D: 256                            # diameter, in links
  U: 0.27                           # links per step
mesh:
  sites: [3838, 1664]
  solid: (x - 2.5*D)^2 + (y - Ly/2)^2 < (D/2)^2
physics:
  density: 0.25
  length: D
boundaries:
  xmin: {type: inflow, u: U}
  xmax: outflow
  y: slip
initial:
  u: U
  v: 0.5 * U * exp(-((x - 3.5*D)^2 + (y - Ly/2)^2) / D^2)   # a nudge that starts the shedding
time: {steps: 56000}
output:
  every: 4000
  block: 32
  average: {from: 55400}            # just long enough to calm the noise
