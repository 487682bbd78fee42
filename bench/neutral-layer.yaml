# LES: a neutral layer over flat, rough ground, whose stress balances a uniform force.
solver: les
precision: single
constants: {friction: 0.45, z0: 0.1, depth: 1000}
mesh:
  cells: [64, 48, 48]
  size: [3 * depth, 1.5 * depth, depth]
physics:
  force: [friction^2 / depth, 0]
boundaries:
  zmin: {type: rough, z0: z0}
initial:
  u: friction / 0.4 * log(h/z0) + 2 * noise * exp(-h/300) + sin(6*pi*y/Ly + 2*sin(4*pi*x/Lx))
  v: 2 * noise * exp(-h/300) + sin(4*pi*x/Lx) * sin(pi*z/Lz)
time: {end: 20 * depth / friction}
output:
  profiles: {interval: 200}
