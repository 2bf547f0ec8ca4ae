# This folder is also a Helm chart. Its templates read the Kustomize files beside them, so there is one description.
apiVersion: v2
name: semel
description: A sidecar proxy that sends each of an AI agent's writes at most once, with its ledger and console
type: application
version: 0.1.0
appVersion: 0.1.0
# For native sidecars. Injection needs more, and checks that itself.
kubeVersion: ">=1.29.0-0"
