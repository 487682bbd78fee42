# A wave with a source, whose error is that of the steps, for transport's order in time.
solver: transport
mesh:
  box: {macrocells: [3, 3]}
  subcells: 3
  degree: 6
physics:
  velocity: [0.7, -0.2]
  source: 3*cos(3*t)
initial:
  f: &wave sin(2*pi*(x + y - 0.5*t)) + sin(3*t)
boundaries:
  all: {type: inflow, f: *wave}
time: {step: 0.02, end: 0.5}
exact: {f: *wave}
output: {pictures: false, paraview: false}
