{{- if .Values.injection.enabled }}
# Injection sees only the pod. An annotation on the workload, where the Kustomize component reads it, would do nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .Release.Namespace }}.workloads.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    {{- include "semel.injection.namespaces" . | nindent 4 }}
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets, daemonsets], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [cronjobs], operations: [CREATE, UPDATE]}
      # A Job's template cannot be mended afterwards.
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
  matchConditions:
    - name: not-being-deleted
      expression: "!has(object.metadata.deletionTimestamp)"
  variables:
    - name: job
      expression: dyn(object).spec.?jobTemplate.orValue(dyn(object))
    - name: pod
      expression: variables.job.spec.template
    - name: misplaced
      expression: >-
        ['sidecar', 'event', 'event-per-job', 'python-hook', 'skip-containers'].map(name, 'semel.dev/' + name).filter(name,
          [dyn(object), variables.job].exists(o, o.?metadata.annotations[?name].hasValue() || o.?metadata.labels[?name].hasValue())
          && !variables.pod.?metadata.annotations[?name].hasValue()
          && !(name == 'semel.dev/sidecar' && variables.pod.?metadata.labels[?name].hasValue()))
  validations:
    - expression: size(variables.misplaced) == 0 || variables.pod.spec.?initContainers.orValue([]).exists(c, c.name == 'semel')
      messageExpression: >-
        'Semel is injected into pods, so put ' + variables.misplaced.join(' and ') + ' in the annotations of the pod template.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .Release.Namespace }}.workloads.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
spec:
  policyName: {{ .Release.Namespace }}.workloads.semel.dev
  validationActions: [Deny]
{{- end }}
