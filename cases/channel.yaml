# LES: a coarse turbulent channel at Re_tau = 180, in units of friction velocity and half height.
solver: les
constants: {Re: 180}
mesh:
  cells: [48, 48, 48]
  size: [2*pi, pi, 2]
  first_cell: 2 / Re
  stretch: both
physics: {viscosity: 1/Re, smagorinsky: 0.1, force: [1, 0]}
boundaries: {z: wall}
initial:                            # near the turbulent mean, with wavy streaks and rolls
  u: >-
    (18.5 * min(z, 2 - z)^(1/7) + 2 * sin(8*y + 2*sin(2*x) + 3*z) + noise)
    * tanh(Re * min(z, 2 - z) / 13)
  v: (2 * sin(3*x + 4*z) * cos(2*y) + 2 * sin(5*x + 6*y + 7*z) + noise) * z * (2 - z)
  w: (2 * cos(8*y + 2*sin(x)) + 2 * sin(4*x - 10*y + 5*z) + noise) * z * (2 - z)
time: {end: 16}
output:
  interval: 4
  profiles: {interval: 0.5}
  average: {from: 8}
