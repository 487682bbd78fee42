# A Mach 2.4 shock in air hits a spherical droplet of water.
solver: two-fluid
constants: {centre: 0.03, radius: 0.011}
mesh:
  cells: [480, 240]
  size: [0.1, 0.05]
  geometry: axisymmetric
physics:
  liquid: {gamma: 4.4, p_inf: 6.0e8}
  gas: {gamma: 1.4}
boundaries: {xmin: inflow, xmax: outflow, ymin: symmetry, ymax: outflow}
initial:
  phi: "(x - centre)^2 + y^2 < radius^2 ? 0 : 1"
  rho: "(x - centre)^2 + y^2 < radius^2 ? 1000 : 1.2"
  p: 101325
  shock: {mach: 2.4, at: 0.015}
time: {end: 90.0e-6}
output:
  probes: {nose: [0.018, 0], core: [centre, 0]}
