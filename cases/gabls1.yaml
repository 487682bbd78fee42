# LES: the GABLS1 night, in which cooling ground makes a stable layer with a low-level jet.
solver: les
precision: single
mesh:
  cells: [48, 48, 48]
  size: [400, 400, 400]
physics:
  coriolis: 1.39e-4                 # 73 degrees north
  geostrophic: {speed: 8, direction: 270}
  reference_theta: 263.5
  smagorinsky: 0.12                 # sheared flows want less than the default
  sponge: {from: 300, rate: 0.01}
boundaries:
  zmin: {type: rough, z0: 0.1, theta: 265 - 0.25 * t/3600}
  zmax: {type: slip, theta_gradient: 0.01}
initial:
  u: 8
  theta: 265 + 0.01 * max(0, z - 100) + 0.1 * noise * (z < 50)
time: {end: 9 * 3600}
output:
  interval: 3600
  profiles: {interval: 120}
