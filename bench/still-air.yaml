# Air at rest, with the pressure solve that many ranks use.
solver: les
preconditioner: multigrid
mesh:
  cells: [64, 64, 64]
  size: [1, 1, 1]
time: {steps: 100, step: 0.01}
