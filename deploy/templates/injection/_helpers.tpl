{{/* The newest version of MutatingAdmissionPolicy that the cluster serves. */}}
{{- define "semel.injection.apiVersion" -}}
{{- $served := "" }}
{{- range list "v1alpha1" "v1beta1" "v1" }}
  {{- if $.Capabilities.APIVersions.Has (printf "admissionregistration.k8s.io/%s/MutatingAdmissionPolicy" .) }}{{ $served = . }}{{ end }}
{{- end }}
{{- if not $served }}
  {{- fail "Injection needs MutatingAdmissionPolicy, which this cluster does not serve. Kubernetes 1.36 has it. Before that, kube-apiserver needs --feature-gates=MutatingAdmissionPolicy=true and --runtime-config=admissionregistration.k8s.io/v1beta1=true (v1alpha1 in 1.32 and 1.33). Or set injection.enabled=false, and use the Kustomize component. For \"helm template\", give --api-versions admissionregistration.k8s.io/v1/MutatingAdmissionPolicy." }}
{{- end -}}
admissionregistration.k8s.io/{{ $served }}
{{- end }}

{{/*
Any value but "false" selects a namespace, so that "enabled" or "yes" does not leave it unprotected.
kube-system is left out, or "kubectl label namespace --all" would stop the cluster's own network and DNS.
*/}}
{{- define "semel.injection.namespaces" -}}
namespaceSelector:
  matchExpressions:
    - {key: {{ quote .Values.injection.label }}, operator: Exists}
    - {key: {{ quote .Values.injection.label }}, operator: NotIn, values: ["false"]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
{{- end }}

{{/* The pods that must have Semel. */}}
{{- define "semel.injection.pods" -}}
failurePolicy: Fail
matchConstraints:
  {{- include "semel.injection.namespaces" . | nindent 2 }}
  resourceRules:
    - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
matchConditions:
  - name: not-opted-out
    expression: >-
      object.metadata.?annotations[?'semel.dev/sidecar'].orValue('') != 'false'
      && object.metadata.?labels[?'semel.dev/sidecar'].orValue('') != 'false'
{{- end }}

{{/* The CEL expressions that injecting a pod and checking it share. "agents" are the containers that Semel protects. */}}
{{- define "semel.injection.terms" -}}
{{- $annotations := "dyn(object.metadata.?annotations.orValue({}))" }}
{{- $inits := "dyn(object.spec.?initContainers.orValue([]))" }}
{{- $skipped := printf "string(%s[?'semel.dev/skip-containers'].orValue('')).split(',').map(name, name.trim())" $annotations }}
annotations: {{ quote $annotations }}
inits: {{ quote $inits }}
initNames: {{ $inits }}.map(i, string(i.name))
agents: >-
  ({{ $inits }}.filter(c, !(c.name in ['semel', 'semel-egress'])) + object.spec.containers)
  .filter(c, !(c.name in {{ $skipped }}))
{{- end }}

{{/* Each of the agents, with its path in the pod and the names of its variables: takes the terms. */}}
{{- define "semel.injection.places" -}}
{{ .agents }}.map(c, {
  'container': dyn(c),
  'names': dyn(c.?env.orValue([]).map(e, string(e.name))),
  'path': dyn(c.name in {{ .initNames }}
    ? '/spec/initContainers/' + string({{ .initNames }}.indexOf(string(c.name)))
    : '/spec/containers/' + string(object.spec.containers.map(o, string(o.name)).indexOf(string(c.name))))
})
{{- end }}

{{/*
Any value as a CEL literal. The members of a list or a map must have one type, hence dyn().
Typed Object{...} literals would not do: inside a list they make kube-apiserver panic.
*/}}
{{- define "semel.cel" -}}
{{- $members := list }}
{{- if kindIs "map" . }}
  {{- range $key, $value := . }}{{ $members = append $members (printf "%q: dyn(%s)" $key (include "semel.cel" $value)) }}{{ end }}
  {{- printf "{%s}" (join ", " $members) }}
{{- else if kindIs "slice" . }}
  {{- range . }}{{ $members = append $members (printf "dyn(%s)" (include "semel.cel" .)) }}{{ end }}
  {{- printf "[%s]" (join ", " $members) }}
{{- else }}
  {{- toRawJson . }}
{{- end }}
{{- end }}

{{/* What the Kustomize component gives each of an agent's containers. */}}
{{- define "semel.injection.agent" -}}
{{ first (include "semel.read" (list . "sidecar/agent.yaml" "Pod") | fromJson).spec.containers | toJson }}
{{- end }}

{{/* The component's container and volumes, with the values applied. */}}
{{- define "semel.injection.sidecar" -}}
{{- $pod := (include "semel.read" (list . "sidecar/container.yaml" "Workload") | fromJson).spec.template.spec }}
{{- $container := last $pod.initContainers }}
{{- $_ := set $container "image" (include "semel.image" (list . .Values.image)) }}
{{- $_ = set $container "resources" .Values.sidecar.resources }}
{{- include "semel.useSecret" (list . $pod) }}
{{- dict "container" $container "volumes" $pod.volumes | toJson }}
{{- end }}

{{/* The variables with which the component makes a Job an event. */}}
{{- define "semel.injection.jobEvent" -}}
{{- $variables := list }}
{{- range (include "semel.read" (list . "sidecar/finish.yaml" "PatchTransformer" "make-jobs-events") | fromJson).patch | fromYamlArray }}
  {{- if eq .op "add" }}{{ $variables = append $variables .value }}{{ end }}
{{- end }}
{{- toJson $variables }}
{{- end }}

{{/* The JSON patch of the egress or the redirect component, for a pod that has Semel first. */}}
{{- define "semel.injection.egress" -}}
{{- $container := (.Files.Get "egress/container.yaml" | fromYamlArray | first).value }}
{{- $_ := set $container "image" (include "semel.image" (list . .Values.egress.image)) }}
{{- $patch := list (dict "op" "add" "path" "/spec/initContainers/0" "value" $container) }}
{{- if eq .Values.egress.mode "redirect" }}
  {{- range required "The chart is incomplete." (.Files.Get "redirect/containers.yaml") | fromYamlArray }}
    {{- if ne .op "test" }}{{ $patch = append $patch (set . "path" (trimPrefix "/spec/template" .path)) }}{{ end }}
  {{- end }}
{{- end }}
{{- range .Values.egress.rules }}
  {{- $patch = append $patch (dict "op" "add" "path" "/spec/initContainers/0/args/-" "value" (print . "\n")) }}
{{- end }}
{{- toJson $patch }}
{{- end }}
