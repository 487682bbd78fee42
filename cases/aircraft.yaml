# A radio pulse hits a hollow aircraft from ahead and aside, and enters the cabin by an open door.
solver: maxwell
mesh:
  file: aircraft.msh
  degree: 3
  regions: {cabin: {degree: 5}} # it rings at twice the frequency of the pulse
constants: {delay: 40e-9, width: 4e-9} # seconds; the spectrum peaks at 56 MHz
physics:
  units: si
  incident:
    pulse: sqrt(2*exp(1)) * (delay - t) / width * exp(-((t - delay) / width)^2) # 1 V/m at most
    direction: [0.6, 0.8, 0]
    polarisation: [0, 0, 1]
boundaries: {skin: conductor, outside: pml} # pictures show only the scattered field in a layer
time: {end: 63e-9}
output:
  probes: {cabin: [0, 0, 0.3], outside: [-2.4, -3.5, 0.3]}
