# The radar cross-section of a conducting sphere, from one pulse.
# At ka = 1 and 3, Mie's series gives 3.638 and 0.521 times pi a^2: 11.43 and 1.637.
solver: maxwell
mesh: {file: sphere.msh, degree: 4}
physics:
  incident:
    pulse: (4.5 - t) * exp(-((t - 4.5) / 0.7)^2) # odd, so it leaves no static field
    direction: [1, 0, 0]
    polarisation: [0, 1, 0]
boundaries: {sphere: conductor, outside: pml}
time: {end: 16}
output:
  frequencies: [1 / (2*pi), 3 / (2*pi)]
  cross_section: true
