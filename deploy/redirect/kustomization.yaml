# As the egress component, but ports 80 and 443 lead into Semel. List it after the sidecar component, in place of egress.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../egress
patches:
  # A CronJob holds its pod deeper than the other kinds, so the pod is lifted while it is patched.
  - target: {kind: CronJob, labelSelector: semel.dev/sidecar=true}
    patch: |-
      - {op: move, from: /spec/jobTemplate/spec/template, path: /spec/template}
  - target: {labelSelector: semel.dev/sidecar=true}
    path: containers.yaml
  - target: {kind: CronJob, labelSelector: semel.dev/sidecar=true}
    patch: |-
      - {op: move, from: /spec/template, path: /spec/jobTemplate/spec/template}
