# A shock tube with water at 1 GPa against compressed air.
solver: two-fluid
mesh:
  cells: [2000, 1]
  size: [1, 0.1]
physics:
  liquid: {gamma: 4.4, p_inf: 6.0e8}
  gas: {gamma: 1.4}
boundaries: {x: outflow, y: periodic}
initial:
  phi: "x < 0.7 ? 0 : 1"            # 0 in the liquid, 1 in the gas
  rho: "x < 0.7 ? 1000 : 50"
  p: "x < 0.7 ? 1e9 : 1e5"
time: {end: 241.0e-6}
output:
  probes: {water: [0.6, 0.05], air: [0.83, 0.05]}
