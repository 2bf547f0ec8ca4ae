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

{{- /* An upgrade that is given any value forgets the earlier ones. Losing these two would let writes through. */}}
{{- $ledger := (lookup "v1" "ConfigMap" .Release.Namespace "semel-settings").data | default dict }}
{{- if and $ledger.SEMEL_REDIS_MODE (not .Values.externalRedis.url) }}
  {{- fail (printf "externalRedis.url was set and is now empty, so Semel would start an empty ledger and send old writes again. Give Helm all your values. To move on purpose, first delete the ConfigMap %s/semel-settings." .Release.Namespace) }}
{{- end }}
{{- $routes := get ((lookup "v1" "ConfigMap" .Release.Namespace "semel-routes").data | default dict) "semel.yaml" }}
{{- if and (not .Values.routes) (not (has (regexReplaceAll "(?m)^#.*" $routes "" | trim) (list "" "unmatched: protect"))) }}
  {{- fail "routes is empty, so the routes in force would be dropped, with their keys and approvals. Give Helm all your values. To drop them on purpose, use --set 'routes=unmatched: protect'." }}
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

{{- /* Semel would ignore these. The routes may use variables of any name. */}}
{{- range $name, $_ := .Values.settings }}
  {{- $flag := printf "--%s" (trimPrefix "SEMEL_" $name | lower | replace "_" "-") }}
  {{- if contains (printf "- %s=" $flag) ($.Files.Get "sidecar/container.yaml") }}
    {{- fail (printf "settings has %s, which would have no effect, because the chart gives Semel %s." $name $flag) }}
  {{- else if not (or (has $name ($.Files.Lines "settings/variables.txt")) (regexMatch (printf "\\$\\{%s(:-|})" $name) $.Values.routes)) }}
    {{- fail (printf "settings has %s, which is no flag of semel serve, and which routes does not use. For the flags, run: semel serve --help" $name) }}
  {{- end }}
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

{{- $limit := dig "limits" "memory" "" .Values.redis.resources | toString }}
{{- if and (not .Values.externalRedis.url) (regexMatch "^[0-9]+[MG]i$" $limit) }}
  {{- $most := .Values.redis.maxmemory }}
  {{- $limitMiB := mul (regexFind "[0-9]+" $limit | atoi) (hasSuffix "Gi" $limit | ternary 1024 1) }}
  {{- if le $limitMiB (mul (regexFind "[0-9]+" $most | atoi) (hasSuffix "gb" $most | ternary 1024 1)) }}
    {{- fail (printf "Redis would be killed at %s, before it reached redis.maxmemory. Set redis.resources.limits.memory to twice %s." $limit $most) }}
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
