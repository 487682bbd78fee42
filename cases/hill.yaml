# LES: wind separates behind a rough hill of slope 0.6, one of a periodic row.
solver: les
constants:
  H: 100                            # height, in m
  R: 260                            # radius of the foot
  friction: 0.5                     # velocity, in m/s
  z0: 0.3
mesh:
  cells: [96, 48, 32]
  size: [1536, 768]
  top: 500
  first_cell: 6
  terrain:
    height: H * cos(pi/2 * min(1, hypot(x - 400, y - Ly/2) / R))^2
physics:
  force: [friction^2 / 500, 0]      # what the ground's stress would balance without the hill
boundaries:
  zmin: {type: rough, z0: z0}
initial:
  u: friction / 0.4 * log(1 + h/z0) + noise * exp(-h/100)
  v: noise * exp(-h/100)
time: {end: 600}
output:
  interval: 100
  average: {from: 300}
