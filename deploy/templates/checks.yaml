{{- /* Mistakes in the values that the schema cannot see, or cannot explain. */}}

{{- if has .Release.Namespace .Values.agentNamespaces }}
  {{- fail (printf "agentNamespaces lists %s, which holds the admin token. Run agents in another namespace." .Release.Namespace) }}
{{- end }}

{{- range $name, $value := merge dict .Values.settings .Values.otel }}
  {{- if regexMatch "^SEMEL_(REDIS|REDIS_(MODE|MASTER|REPLICAS|CA))(_FILE)?$" $name }}
    {{- fail (printf "settings has %s. Set it under externalRedis." $name) }}
  {{- else if regexMatch "^SEMEL_(ADMIN_TOKEN|LEDGER_KEY|REDIS_PASSWORD)(_FILE)?$" $name }}
    {{- fail (printf "settings has %s. Semel takes that from the Secret %s." $name $.Values.secret.name) }}
  {{- else if or (regexMatch "^(SEMEL_LEDGER_OLD_KEYS|OTEL_.*_HEADERS)$" $name) (regexMatch "://[^/]*:[^/]*@" (toString $value)) }}
    {{- fail (printf "%s holds a secret, and would go into a ConfigMap. Put it in the Secret semel-variables." $name) }}
  {{- else if eq $name "SEMEL_EVENT" }}
    {{- fail "SEMEL_EVENT in settings would make every pod's work one event. Annotate a pod with semel.dev/event." }}
  {{- end }}
{{- end }}

{{- with .Values.externalRedis }}
  {{- if regexMatch "://[^/,]*:[^/,]*@" .url }}
    {{- fail (printf "externalRedis.url holds a password. Put it in the Secret %s, as redis-password." $.Values.secret.name) }}
  {{- else if and (not .url) (or .ca .replicas (ne .mode "standalone")) }}
    {{- fail "externalRedis has settings but no url, so they would have no effect." }}
  {{- end }}
{{- end }}

{{- if and (ne .Values.egress.mode "none") (not .Values.injection.enabled) }}
  {{- fail "egress.mode applies to injected pods, so it needs injection.enabled. With Kustomize, use the egress component." }}
{{- end }}
