{{- /* Mistakes in the values that the schema cannot see, or cannot explain. */}}

{{- if has .Release.Namespace .Values.agentNamespaces }}
  {{- fail (printf "agentNamespaces lists %s, which holds the admin token. Run agents in another namespace." .Release.Namespace) }}
{{- end }}

{{- if has "kube-system" .Values.agentNamespaces }}
  {{- fail "agentNamespaces lists kube-system, whose pods never get Semel. Run agents in another namespace." }}
{{- end }}

{{- if regexMatch "(^|\\.)(kubernetes|k8s)\\.io/" .Values.injection.label }}
  {{- fail "injection.label is one of Kubernetes' own. It selects a namespace with any value, so it could stop every new pod." }}
{{- end }}

{{- range list .Values.image .Values.egress.image .Values.redis.image }}
  {{- if regexMatch ":[^/]*$" .repository }}
    {{- fail (printf "The repository %s ends with a tag. Give that as the image's tag." .repository) }}
  {{- end }}
{{- end }}

{{- if regexMatch "^[^\\s:{#]+$" .Values.routes }}
  {{- fail (printf "routes takes the file's text, not its name. Use --set-file routes=%s." .Values.routes) }}
{{- end }}

{{- with .Values.externalRedis }}
  {{- if regexMatch "://[^/,]*:[^/,]*@" .url }}
    {{- fail (printf "externalRedis.url holds a password. Put it in the Secret %s, as redis-password." $.Values.secret.name) }}
  {{- else if and (not .url) (or .ca .replicas (ne .mode "standalone")) }}
    {{- fail "externalRedis has settings but no url, so they would have no effect." }}
  {{- else if and (eq .mode "standalone") (or (contains "," .url) (ne .master "mymaster")) }}
    {{- fail "externalRedis has several URLs or a master, so set its mode to sentinel or cluster." }}
  {{- else if and .ca (contains "redis://" .url) }}
    {{- fail "externalRedis has a ca, but only a rediss:// URL uses TLS." }}
  {{- end }}
{{- end }}

{{- if not .Values.externalRedis.url }}
  {{- $most := .Values.redis.maxmemory }}
  {{- $needed := include "semel.bytes" $most | int64 }}
  {{- $limit := dig "limits" "memory" "" .Values.redis.resources | toString }}
  {{- $disk := .Values.redis.storage.size }}
  {{- if and (regexMatch "^[0-9.]+[MGT]i?$" $limit) (le (include "semel.bytes" $limit | int64) $needed) }}
    {{- fail (printf "Redis would be killed at %s, before it reached redis.maxmemory. Set redis.resources.limits.memory to twice %s." $limit $most) }}
  {{- else if lt (include "semel.bytes" $disk | int64) (mul 3 $needed) }}
    {{- fail (printf "Redis could fill its disk of %s, and would then stop. Set redis.storage.size to three times %s or more. For a volume that exists, see docs/helm.md#a-larger-redis." $disk $most) }}
  {{- end }}
{{- end }}

{{- range .Values.egress.rules }}
  {{- if hasPrefix "add rule inet semel egress " . }}
    {{- fail "A rule that is added to the chain egress comes after its rejections, and has no effect. Begin it with insert." }}
  {{- else if and (contains " semel redirected " .) (eq $.Values.egress.mode "reject") }}
    {{- fail "egress.rules names the chain redirected, which only egress.mode=redirect has." }}
  {{- end }}
{{- end }}

{{- if and (ne .Values.egress.mode "none") (not .Values.injection.enabled) }}
  {{- fail "egress.mode applies to injected pods, so it needs injection.enabled. With Kustomize, use the egress component." }}
{{- end }}
