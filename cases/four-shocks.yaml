# Four states of a gas meet in shocks and a jet, through the kinetic Euler model.
solver: kinetic
mesh:
  box: {macrocells: [10, 10]}
  subcells: 14
physics: {model: euler}
# The four plane shocks, which go on along the boundaries.
initial: &shocks
  rho: "min(x, y) > 0.8 - 0.6634*t ? 1.5 : (max(x, y) < 0.8 - 0.4221*t ? 0.138 : 0.5323)"
  p: "min(x, y) > 0.8 - 0.6634*t ? 1.5 : (max(x, y) < 0.8 - 0.4221*t ? 0.029 : 0.3)"
  u: "x < 0.8 - (y > 0.8 ? 0.6634 : 0.4221)*t ? 1.206 : 0"
  v: "y < 0.8 - (x > 0.8 ? 0.6634 : 0.4221)*t ? 1.206 : 0"
boundaries:
  all: {type: inflow, <<: *shocks}
time: {end: 0.7}
