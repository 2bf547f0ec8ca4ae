{{- /* A pod can use only the ConfigMaps of its own namespace. They have Kustomize's names, so its component finds them too. */}}
{{- $routes := dict "semel.yaml" (.Values.routes | default (.Files.Get "settings/semel.yaml")) }}
{{- with .Values.externalRedis.ca }}{{ $_ := set $routes "redis-ca.pem" . }}{{ end }}
{{- with .Values.upstreamCa }}{{ $_ := set $routes "upstream-ca.pem" . }}{{ end }}
{{- with .Values.otelCa }}{{ $_ := set $routes "otel-ca.pem" . }}{{ end }}
{{- $forSemel := dict "semel-routes" $routes "semel-settings" (include "semel.settings" . | fromJson) }}
{{- $forAgents := dict
  "semel-clients" (include "semel.variablesIn" (list . "settings/clients.env") | fromJson)
  "semel-python-hook" (include "semel.variablesIn" (list . "settings/python-hook.env") | fromJson) }}

{{- range $namespace := prepend .Values.agentNamespaces .Release.Namespace }}
  {{- range $name, $data := eq $namespace $.Release.Namespace | ternary $forSemel (merge dict $forSemel $forAgents) }}
    {{- $metadata := dict "name" $name "namespace" $namespace }}
    {{- if and (eq $name "semel-settings") (eq $namespace $.Release.Namespace) }}
      {{- /* The next upgrade reads this, to see what it has forgotten. */}}
      {{- $_ := set $metadata "annotations" (dict "semel.dev/guarded-values" (include "semel.guardedValues" $)) }}
    {{- end }}
    {{- include "semel.write" (list $ (dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" $metadata "data" $data)) }}
  {{- end }}
{{- end }}
