# Four states of a gas meet in shocks and a jet, through the kinetic Euler model.
solver: kinetic
mesh:
  box: {macrocells: [10, 10]}
  subcells: 8
physics: {model: euler}
boundaries:
  all: outflow
initial:
  rho: "x > 0.8 && y > 0.8 ? 1.5 : (x < 0.8 && y < 0.8 ? 0.138 : 0.5323)"
  u: "x < 0.8 ? 1.206 : 0"
  v: "y < 0.8 ? 1.206 : 0"
  p: "x > 0.8 && y > 0.8 ? 1.5 : (x < 0.8 && y < 0.8 ? 0.029 : 0.3)"
time: {end: 0.6}
