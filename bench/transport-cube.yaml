# A wave through a cube with steady boundaries, for timing the sweep in 3D.
solver: transport
mesh:
  box: {macrocells: [4, 4, 4]}
  subcells: 8
  degree: 2
physics:
  velocity: [0.6, 0.64, 0.48]
boundaries:
  all: {type: inflow, f: 1}
initial:
  f: 1 + x*y*z
time: {cfl: 1, steps: 120}
