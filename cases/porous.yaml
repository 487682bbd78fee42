# Lattice gas: the porosity and permeability of a pack of grains, read from an image.
solver: lattice-gas
mesh:
  image: porous.png                 # dark is solid
  pixel_size: 2.0e-6                # metres
  margin: 16                        # open columns before and after the sample
physics:
  density: 0.3
  force: [5.0e-5, 0]                # acceleration, in links per step squared
boundaries: {x: periodic, y: wall}
time: {steps: 200000}
output:
  block: 4
  average: {from: 10000}
