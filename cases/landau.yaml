# Landau damping: a plasma wave at k = 0.5 decays at the rate 0.1533, without collisions.
solver: kinetic
constants: {k: 0.5, amplitude: 0.001}
mesh:
  box: {macrocells: [4, 1], size: [2*pi/k, 4]}
  subcells: [2, 1]
  degree: [5, 1]
physics:
  model: vlasov
  velocities: {count: 64, limit: 6}
  poisson: true
boundaries: {all: periodic}
initial:
  f: (1 + amplitude*cos(k*x)) * exp(-vx^2/2) / sqrt(2*pi)
time: {end: 30, step: 0.05}
output:
  series: {every: 1}
