{{- if .Values.networkPolicies.enabled }}
{{- $console := include "semel.read" (list . "base/network-policies.yaml" "NetworkPolicy" "semel-console") | fromJson }}
{{- $rule := first $console.spec.ingress }}
{{- $_ := set $rule "from" (concat $rule.from .Values.networkPolicies.consoleFrom) }}
{{- include "semel.write" (list . $console) }}

{{- if not .Values.externalRedis.url }}
  {{- $redis := include "semel.read" (list . "base/network-policies.yaml" "NetworkPolicy" "semel-redis") | fromJson }}
  {{- $rule = first $redis.spec.ingress }}
  {{- with .Values.agentNamespaces }}
    {{- /* Listed namespaces are admitted as if they were labelled semel.dev/agents=true. */}}
    {{- $listed := dict "matchExpressions" (list (dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" .)) }}
    {{- $_ = set $rule "from" (append $rule.from (set (last $rule.from | deepCopy) "namespaceSelector" $listed)) }}
  {{- end }}
  {{- include "semel.write" (list . $redis) }}
{{- end }}
{{- end }}
