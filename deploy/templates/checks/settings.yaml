{{- /* What goes into the ConfigMaps: no secret, and nothing that Semel would ignore or refuse to start with. */}}

{{- $variables := include "semel.settings" . | fromJson }}
{{- range $name, $_ := merge dict .Values.settings .Values.otel }}
  {{- $value := get $variables $name }}
  {{- if regexMatch "^SEMEL_(REDIS|REDIS_(MODE|MASTER|REPLICAS|CA))(_FILE)?$" $name }}
    {{- fail (printf "settings has %s. Set it under externalRedis." $name) }}
  {{- else if regexMatch "^SEMEL_(ADMIN_TOKEN|LEDGER_KEY|REDIS_PASSWORD)(_FILE)?$" $name }}
    {{- fail (printf "settings has %s. Semel takes that from the Secret %s." $name $.Values.secret.name) }}
  {{- else if or (regexMatch "^(SEMEL_LEDGER_OLD_KEYS|OTEL_.*_HEADERS)$" $name) (regexMatch "://[^/]*:[^/]*@" $value) (and (eq $name "SEMEL_UPSTREAM_PROXY") (contains "@" $value)) }}
    {{- fail (printf "%s holds a secret, and would go into a ConfigMap. Put it in the Secret semel-variables." $name) }}
  {{- else if eq $name "SEMEL_EVENT" }}
    {{- fail "SEMEL_EVENT in settings would make every pod's work one event. Annotate a pod with semel.dev/event." }}
  {{- else if regexMatch "^(SEMEL_UPSTREAM_CA|OTEL_EXPORTER_OTLP_(TRACES_)?CERTIFICATE)$" $name }}
    {{- fail (printf "%s names a file that the chart does not mount. Use --set-file %s=ca.pem." $name (hasPrefix "OTEL_" $name | ternary "otelCa" "upstreamCa")) }}
  {{- end }}
{{- end }}

{{- $forms := dict }}
{{- range .Files.Lines "settings/variables.txt" }}
  {{- $_ := set $forms (first (splitList " " .)) (rest (splitList " " .) | join " ") }}
{{- end }}
{{- $_ := set $forms "SEMEL_DRILL" "none or lose-target-answer or lose-agent-answer" }}
{{- $_ = set $forms "SEMEL_NAMESPACE" "up to 63 letters, digits, dots, hyphens and underscores" }}
{{- $patterns := dict
  $forms.SEMEL_NAMESPACE "[-.\\w]{1,63}"
  "a duration such as 25s" "\\d+ ?(ms|s|m|h)"
  "a size such as 16MiB" "\\d+ ?([kmg]i?)?b?"
  "a whole number" "\\d+"
  "true or false" "true|false|yes|no|on|off|1|0" }}
{{- range $name, $_ := .Values.settings }}
  {{- $flag := printf "--%s" (trimPrefix "SEMEL_" $name | lower | replace "_" "-") }}
  {{- $form := get $forms $name }}
  {{- $pattern := get $patterns $form | default (replace " or " "|" $form) }}
  {{- if and (hasKey $forms $name) (contains (printf "- %s=" $flag) ($.Files.Get "sidecar/container.yaml")) }}
    {{- fail (printf "settings has %s, which would have no effect, because the chart gives Semel %s." $name $flag) }}
  {{- else if not (or (hasKey $forms $name) (regexMatch (printf "\\$\\{%s(:-|})" $name) $.Values.routes)) }}
    {{- fail (printf "settings has %s, which is no flag of semel serve, and which routes does not use. For the flags, run: semel serve --help" $name) }}
  {{- else if and (not (hasKey $forms $name)) (regexMatch "(?i)(token|secret|password|key)$" $name) }}
    {{- fail (printf "settings has %s, which is named like a secret, and would go into a ConfigMap. Put it in the Secret semel-variables or, if only the console needs it, in semel-operators." $name) }}
  {{- else if and $form (not (regexMatch (printf "(?i)^(%s)?$" $pattern) (get $variables $name | trim))) }}
    {{- fail (printf "%s must be %s, or no Semel would start." $name $form) }}
  {{- end }}
{{- end }}

{{- range $name, $value := .Values.otel }}
  {{- if not (regexMatch "^OTEL_(EXPORTER_OTLP_(TRACES_)?(ENDPOINT|PROTOCOL|COMPRESSION|INSECURE)|SERVICE_NAME|RESOURCE_ATTRIBUTES|TRACES_(SAMPLER|SAMPLER_ARG|EXPORTER)|BSP_SCHEDULE_DELAY|SDK_DISABLED)$" $name) }}
    {{- fail (printf "otel has %s, which Semel does not read: see docs/tracing.md#variables." $name) }}
  {{- else if and $value (hasSuffix "_ENDPOINT" $name) }}
    {{- $protocol := $variables.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL | default $variables.OTEL_EXPORTER_OTLP_PROTOCOL | default "" }}
    {{- if regexMatch "[?@]" (toString $value) }}
      {{- fail (printf "%s cannot have a query or a login. Put a token in the Secret semel-variables, as OTEL_EXPORTER_OTLP_HEADERS." $name) }}
    {{- else if and (ne (lower $protocol) "grpc") (not (regexMatch "(?i)^https?://" (toString $value))) }}
      {{- fail (printf "%s must begin with http:// or https://." $name) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* The routes are copied to the agents' namespaces. Semel itself judges the rest of the file. */}}
{{- $routes := fromYaml .Values.routes }}
{{- $secrets := dict }}
{{- if kindIs "slice" $routes.operators }}
  {{- range $index, $operator := $routes.operators }}
    {{- if kindIs "map" $operator }}{{ $_ := set $secrets (printf "the token of operator %d" (add1 $index)) $operator.token }}{{ end }}
  {{- end }}
{{- end }}
{{- if kindIs "map" $routes.notify }}
  {{- $_ := set $secrets "the secret of notify" $routes.notify.secret }}
  {{- if regexMatch "(?i)slack|teams" (toString $routes.notify.format) }}{{ $_ = set $secrets "the URL of a chat" $routes.notify.url }}{{ end }}
{{- end }}
{{- range $what, $written := $secrets }}
  {{- $variable := regexFind "\\$\\{\\w+:-}" (toString $written) | trimAll "${:-}" }}
  {{- if and $written (or (not $variable) (hasKey $.Values.settings $variable)) }}
    {{- fail (printf "Sidecars must not get %s in routes. Write it as ${VARIABLE:-}, and put that variable in the Secret semel-operators." $what) }}
  {{- end }}
{{- end }}
