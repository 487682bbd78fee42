# A warm beam without collisions passes two potential wells, which focus it into wakes.
solver: kinetic
constants: {drift: 2, warmth: 0.16, depth: 0.8}
mesh:
  box: {macrocells: [4, 2], origin: [-3, -3], size: [10, 6]}
  subcells: 5
  degree: 3
physics:
  model: vlasov
  velocities: {count: [32, 24], limit: [4.2, 2.6]}
  acceleration:
    - -2*depth*(x*exp(-x^2 - (y - 1)^2) + (x - 1)*exp(-(x - 1)^2 - (y + 1)^2))
    - -2*depth*((y - 1)*exp(-x^2 - (y - 1)^2) + (y + 1)*exp(-(x - 1)^2 - (y + 1)^2))
initial:
  f: &beam exp(-((vx - drift)^2 + vy^2)/(2*warmth)) / (2*pi*warmth)
boundaries:
  all: {type: inflow, f: *beam}
time: {end: 6, step: 0.06}
