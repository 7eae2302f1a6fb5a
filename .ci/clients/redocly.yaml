extends:
  - recommended-strict
rules:
  info-license: off # Roost has no licence.
  operation-4xx-response: off # /healthz, /readyz and /metrics refuse nothing.
