# docs/kubernetes.md explains the installation, and docs/helm.md these values.

image:
  # What Dockerfile.native builds, under the name by which your nodes can pull it.
  repository: semel
  # The chart's appVersion if empty. It may end with @sha256:DIGEST.
  tag: ""

# Names of Secrets. Each must be in this namespace and in every one of agentNamespaces.
imagePullSecrets: []

# The namespaces in which agents run. Each gets the routes, the settings, the Redis password and the ledger key.
agentNamespaces: []

# The text of semel.yaml: --set-file routes=semel.yaml. If it is empty, every POST and PATCH is protected.
routes: ""

# Flags for every Semel, as variables, such as SEMEL_MODE: observe, and the variables that routes uses.
# Those that hold secrets go into the Secret semel-variables.
settings: {}

# OpenTelemetry's variables, such as OTEL_EXPORTER_OTLP_ENDPOINT. Headers go into the Secret semel-variables.
otel: {}

# The roots to trust for the collector, as PEM: --set-file otelCa=ca.pem. The system's if empty.
otelCa: ""

# Extra roots to trust for targets, as PEM: --set-file upstreamCa=ca.pem
upstreamCa: ""

# The "ledger" label of this installation's metrics.
ledger: default

# The values that this upgrade may put back to their defaults, such as egress.mode. Otherwise it takes them for forgotten.
allowReset: []

secret:
  # Holds redis-password, ledger-key and admin-token. Helm never changes or deletes it.
  name: semel
  # Makes that Secret if there is none, and copies what sidecars need into agentNamespaces. That takes a connection to
  # the cluster, so with "helm template" or Argo CD set this to false, and make the Secrets yourself.
  managed: true

injection:
  # Needs MutatingAdmissionPolicy: Kubernetes 1.36, or from 1.32 with its feature gate.
  enabled: true
  # Pods get Semel in namespaces that have this label, with any value but "false". A second installation needs another.
  label: semel.dev/inject

sidecar:
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 128Mi}

egress:
  # What becomes of a client that ignores the proxy. "none" leaves it unprotected, "reject" stops it, and "redirect"
  # leads its ports 80 and 443 into Semel. The last two need the privileged Pod Security level in agentNamespaces.
  mode: none
  # What egress/Dockerfile builds.
  image:
    repository: semel-egress
    tag: ""
  # Rules that let other traffic out, unprotected, such as "insert rule inet semel egress tcp dport 5432 accept".
  rules: []

console:
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 128Mi}
  storage:
    size: 1Gi
    className: ""
  # The console speaks plain HTTP, so an Ingress must end TLS. Label its controller's namespace semel.dev/operators=true.
  ingress:
    host: ""
    className: ""
    tlsSecret: ""
    annotations: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

# One server, which is not installed if externalRedis.url is set.
redis:
  image:
    repository: redis
    tag: 7.4-alpine
  # Keep the memory limit at twice this, because rewriting the append-only file forks the server.
  maxmemory: 512mb
  resources:
    requests: {cpu: 100m, memory: 1Gi}
    limits: {memory: 1Gi}
  # At least three times maxmemory. Kubernetes does not let an upgrade change these two: see docs/helm.md#a-larger-redis.
  storage:
    size: 4Gi
    className: ""
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""

externalRedis:
  # redis://[USER@]HOST:PORT, or rediss:// for TLS. Separate sentinels or nodes with commas. The password is in the Secret.
  url: ""
  # standalone, sentinel or cluster
  mode: standalone
  # The name under which the sentinels know the master.
  master: mymaster
  # A write is sent only once this many replicas hold its reservation.
  replicas: 0
  # The roots to trust for rediss://, as PEM. The system's if empty.
  ca: ""

networkPolicies:
  enabled: true
  # Who else may reach the console, as the "from" of a NetworkPolicy.
  consoleFrom: []

monitoring:
  # These two need the Prometheus Operator.
  podMonitor: false
  rules: false
  # A ConfigMap that Grafana's sidecar finds.
  dashboard: false
  # kube-prometheus-stack reads only the monitors and rules that carry the name of its Helm release.
  labels:
    release: kube-prometheus-stack
