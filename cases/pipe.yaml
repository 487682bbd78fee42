# A pulsing tracer follows a bent pipe from Gmsh, faster on its axis than near its wall.
solver: transport
mesh:
  file: pipe.msh
  subcells: 8
  degree: 2
physics:
  velocity:
    - -y * max(0.1, 1 - 4*((sqrt(x^2 + y^2) - 2)^2 + z^2))
    - x * max(0.1, 1 - 4*((sqrt(x^2 + y^2) - 2)^2 + z^2))
    - 0
boundaries:
  inlet: {type: inflow, f: sin(2*pi*t)^2}
time: {end: 1.5, step: 0.01}
