# Askervein hill in run TU03-B: a neutral wind from 210 degrees.
# bench/askervein.py gives the raster, and the domain's place on it.
solver: les
precision: single
seed: 1
constants: {z0: 0.03, upwind: 8.9}                 # m; m/s at 10 m
mesh:
  size: [3600, 3000]
  cells: [224, 192, 32]
  top: 1000
  first_cell: 4
boundaries:
  xmin:
    type: inflow
    u: upwind * ln(1 + h/z0) / ln(1 + 10/z0)
    turbulence: 2.4 * 0.4 / ln(1 + h/z0) * (1 - h/1000)   # 2.4 u*, falling to the top
  xmax: outflow
  y: slip
  zmin: {type: rough, z0: z0}
initial:
  u: upwind * ln(1 + h/z0) / ln(1 + 10/z0)
time: {end: 1000}
output:
  average: {from: 400}
  pictures: false
  paraview: false
checkpoint: false
