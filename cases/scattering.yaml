# A radio wave runs down a guide and scatters off a conducting rod.
solver: kinetic
mesh: {file: scattering.msh, subcells: 4, degree: 3}
physics: {model: maxwell}
constants: {k: 2*pi / 0.2}
boundaries:
  inlet:
    type: inflow
    ey: sin(k*t) * min(2*t, 1)
    hz: sin(k*t) * min(2*t, 1)
  outlet: outflow
  sides: conductor
  cylinder: conductor
time: {end: 2.5, step: 0.001}
