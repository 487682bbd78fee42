# A bump and a ridge go once round a ring of curved cells, by implicit upwind transport.
solver: transport
mesh:
  file: rotation.msh
  subcells: 12
  degree: 3
physics:
  velocity: [-y, x]
initial:
  f: &shape exp(-30*((x - 1.5)^2 + y^2)) + 0.7*exp(-60*(sqrt(x^2 + y^2) - 1.5)^2 - 4*(x + 1.5)^2)
time: {end: 2*pi, cfl: 2, scheme: dirk3}
exact:
  f: *shape
