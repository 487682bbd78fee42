# A short pulse of current sets a conducting box ringing, and a probe listens.
# The modes have the frequencies sqrt(l^2 + (m/0.8)^2 + (n/0.5)^2) / 2; the lowest is at 0.8004.
solver: maxwell
mesh:
  box: {macrocells: [2, 2, 1], size: [1, 0.8, 0.5]}
  subcells: 3
  degree: 3
physics:
  current:
    density: # a small slanted dipole
      - 0.5 * exp(-((x - 0.3)^2 + (y - 0.25)^2 + (z - 0.15)^2) / 0.12^2)
      - 0
      - exp(-((x - 0.3)^2 + (y - 0.25)^2 + (z - 0.15)^2) / 0.12^2)
    pulse: 300 * (1 - t) * exp(-((t - 1) / 0.25)^2)
boundaries: {all: conductor}
time: {end: 20}
output:
  probes: {antenna: [0.7, 0.55, 0.2]}
  series: {every: 2}
