# A plane wave whose error is that of the mesh, for transport's order in space.
solver: transport
constants: {omega: 0.1} # the velocity times the wave vector
mesh:
  box: {macrocells: [3, 3]}
physics:
  velocity: [0.8, -0.5]
initial:
  f: &wave sin(2*x + 3*y + 2*z - omega*t)
boundaries:
  all: {type: inflow, f: *wave}
time: {step: 0.02, end: 0.6, scheme: dirk3}
exact: {f: *wave}
output: {pictures: false, paraview: false}
