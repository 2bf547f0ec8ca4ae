# Turns on every part of the chart.
image: {repository: registry.example.com/semel, tag: "1.2"}
imagePullSecrets: [registry]
agentNamespaces: [agents, open]
routes: |
  # {{ not a template }}
  unmatched: deny
settings: {SEMEL_MAX_WRITES: 1000000, SEMEL_NO_RELOAD: false}
otel: {OTEL_EXPORTER_OTLP_ENDPOINT: "http://collector.monitoring:4318"}
otelCa: "-----BEGIN CERTIFICATE-----\ncollector\n"
allowReset: [redis.maxmemory]
upstreamCa: "-----BEGIN CERTIFICATE-----\nupstream\n"
ledger: payments
secret: {name: own, managed: false}
sidecar:
  resources: {limits: {memory: 256Mi}}
egress:
  mode: redirect
  rules: [insert rule inet semel egress tcp dport 5432 accept]
console:
  storage: {size: 2Gi, className: fast}
  ingress: {host: semel.example.com, className: nginx, tlsSecret: tls, annotations: {a: b}}
  podAnnotations: {a: b}
  nodeSelector: {pool: platform}
  tolerations: [{key: platform, operator: Exists}]
  priorityClassName: high
externalRedis:
  url: rediss://semel@s1:26379,rediss://semel@s2:26379
  mode: sentinel
  master: ledger
  replicas: 1
  ca: "-----BEGIN CERTIFICATE-----\nredis\n"
networkPolicies:
  consoleFrom: [{ipBlock: {cidr: 192.0.2.0/24}}]
monitoring: {podMonitor: true, rules: true, dashboard: true, labels: {release: own}}
