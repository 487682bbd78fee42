# The Orszag-Tang vortex folds a magnetic field into thin sheets of current.
solver: kinetic
mesh:
  box: {macrocells: [4, 4], size: [2*pi, 2*pi]}
  subcells: 12
  degree: 3
physics: {model: mhd, viscosity: 0.02, resistivity: 0.02, sound_speed: 25}
boundaries: {all: periodic}
initial: {u: -2 * sin(y), v: 2 * sin(x), bx: -2 * sin(y), by: 2 * sin(2*x)}
time: {end: 1, step: 5e-4}
