# Schafer and Turek's cylinder at Re = 20, by lattice Boltzmann on a curved mesh.
solver: kinetic
mesh: {file: cylinder.msh, subcells: 2, degree: 3}
physics: {model: navier-stokes, viscosity: 0.001, sound_speed: 4}
boundaries:
  inlet:
    type: inflow
    u: 1.2 * y * (0.41 - y) / 0.41^2 * sin(pi/2 * min(t/4, 1))^2 # a slow start makes little sound
  outlet: outflow
  sides: wall
  cylinder: {type: wall, measure_force: true} # the drag coefficient is 500 force_x
time: {end: 16, step: 0.001}
