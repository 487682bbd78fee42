# Helluy's timing table: a steady quadratic, which degree 2 holds exactly, for 200 implicit steps.
solver: transport
mesh:
  box: {macrocells: [20, 20]}
  subcells: 8
  degree: 2
physics:
  velocity: [sqrt(0.5), sqrt(0.5)]
  source: sqrt(0.5) * ((1 - 2*x)*y*(1 - y) + (1 - 2*y)*x*(1 - x))
boundaries:
  all: {type: inflow, f: &steady 1 + x*(1 - x)*y*(1 - y)}
initial:
  f: *steady
time: {step: 0.01, steps: 200}
