repo:
  namespace: starflux
  api: v2.0
