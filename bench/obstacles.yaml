# The speed benchmark of the lattice gas: FHP-III around a lattice of round obstacles.
solver: lattice-gas
mesh:
  sites: [4096, 4096]
  solid: (mod(x, 128) - 64)^2 + (mod(y, 128) - 64)^2 < 32^2
time: {steps: 4096}
output: {fields: false}
checkpoint: false
