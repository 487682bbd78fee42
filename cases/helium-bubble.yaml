# A Mach 1.22 shock in air turns a cylinder of helium inside out (Haas and Sturtevant).
solver: two-fluid
constants:
  centre: 0.05
  radius: 0.025
  air: 1.2                          # its density
  helium: air * 287 / 1578          # with 28% air by mass, at the same temperature
mesh:
  cells: [800, 178]
  size: [0.2, 0.0445]               # the upper half of an 89 mm tube
physics:
  liquid: {gamma: 1.648}            # here the helium
  gas: {gamma: 1.4}
boundaries: {xmin: inflow, xmax: outflow, ymin: symmetry, ymax: wall}
initial:
  phi: "(x - centre)^2 + y^2 < radius^2 ? 0 : 1"
  rho: "(x - centre)^2 + y^2 < radius^2 ? helium : air"
  p: 101325
  shock: {mach: 1.22, at: 0.015}
time: {end: 450.0e-6}
