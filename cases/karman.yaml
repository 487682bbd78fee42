# Lattice gas: a cylinder sheds a von Karman street.
solver: lattice-gas
constants:
  D: 200                            # diameter, in links
  U: 0.25
mesh:
  sites: [3600, 1536]
  solid: (x - 3.5*D)^2 + (y - Ly/2)^2 < (D/2)^2
physics:
  density: 0.25
  length: D
boundaries:
  xmin: {type: inflow, u: U}
  xmax: outflow
  y: slip
initial:
  u: U
  v: 0.3 * U * exp(-((x - 4.5*D)^2 + (y - Ly/2)^2) / D^2)   # a nudge that starts the shedding
time: {steps: 48000}
output:
  every: 4000
  block: 16
  average: {from: 47600}            # just long enough to calm the noise
