# LES: thermals rise from heated ground and eat into the stable air above.
solver: les
mesh:
  cells: [96, 96, 48]
  size: [3840, 3840, 1680]
physics:
  sponge: {from: 1300, rate: 0.005}
boundaries:
  zmin: {type: rough, z0: 0.1, heat_flux: 0.15}
  zmax: {type: slip, theta_gradient: 0.003}
initial:
  theta: 300 + 0.003*z + 0.1 * noise * max(0, 1 - z/300)^2
time: {end: 5400}
output:
  interval: 900
  profiles: {interval: 300}
