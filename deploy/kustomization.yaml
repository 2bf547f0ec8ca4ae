# A whole installation to try: Redis, the console, and an example agent behind its sidecar. See docs/kustomize.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: semel
resources:
  - namespace.yaml
  - base
  - example
components:
  - sidecar
configMapGenerator:
  - name: semel-routes
    behavior: replace
    files: [example/semel.yaml]
images:
  # The image that Dockerfile.native builds, under the name by which your nodes can pull it.
  - name: semel
    newName: semel
    newTag: 0.1.0
