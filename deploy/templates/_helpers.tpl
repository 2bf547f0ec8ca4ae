{{/* Templates pass objects to each other as JSON, since they can return only text. */}}

{{/* The object of one kind in a Kustomize file: (list $ FILE KIND), or (list $ FILE KIND NAME). */}}
{{- define "semel.read" -}}
{{- $found := dict }}
{{- range (first .).Files.Get (index . 1) | splitList "\n---\n" }}
  {{- $object := fromYaml . }}
  {{- if and (eq $object.kind (index $ 2)) (or (eq (len $) 3) (eq $object.metadata.name (last $))) }}
    {{- $found = $object }}
  {{- end }}
{{- end }}
{{- if not $found }}{{ fail (printf "The chart is incomplete: it lacks %v." (rest .)) }}{{ end }}
{{- toJson $found }}
{{- end }}

{{- define "semel.labels" -}}
app.kubernetes.io/part-of: semel
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Prints an object as a document, in the release's namespace unless it names another: (list $ OBJECT). */}}
{{- define "semel.write" -}}
{{- $root := first . }}
{{- $defaults := dict "namespace" $root.Release.Namespace "labels" (include "semel.labels" $root | fromYaml) }}
---
{{ merge (last .) (dict "metadata" $defaults) | toYaml }}
{{- end }}

{{/* (list $ IMAGE-VALUES) */}}
{{- define "semel.image" -}}
{{ (last .).repository }}:{{ (last .).tag | default (first .).Chart.AppVersion }}
{{- end }}

{{/* Points a pod's volumes at the Secret that the values name: (list $ POD-SPEC). */}}
{{- define "semel.useSecret" -}}
{{- range (last .).volumes }}
  {{- with .secret }}{{ $_ := set . "secretName" (first $).Values.secret.name }}{{ end }}
{{- end }}
{{- end }}

{{/* Applies the values that the console and Redis have in common: (list $ WORKLOAD CLAIM VALUES IMAGE-VALUES). */}}
{{- define "semel.configure" -}}
{{- $root := first . }}
{{- $workload := index . 1 }}
{{- $claim := index . 2 }}
{{- $values := index . 3 }}
{{- $pod := $workload.spec.template }}
{{- $_ := set $workload.metadata "labels" (dict "semel.dev/sidecar" "false") }}
{{- $_ = set $pod.metadata.labels "semel.dev/sidecar" "false" }}
{{- $_ = set $pod.metadata "annotations" (deepCopy $values.podAnnotations) }}
{{- $_ = set (first $pod.spec.containers) "image" (include "semel.image" (list $root (last .))) }}
{{- $_ = set (first $pod.spec.containers) "resources" $values.resources }}
{{- range $field, $value := pick $values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- if $value }}{{ $_ = set $pod.spec $field $value }}{{ end }}
{{- end }}
{{- range $root.Values.imagePullSecrets }}
  {{- $_ = set $pod.spec "imagePullSecrets" (append (default list $pod.spec.imagePullSecrets) (dict "name" .)) }}
{{- end }}
{{- include "semel.useSecret" (list $root $pod.spec) }}
{{- $_ = set $claim.spec.resources.requests "storage" $values.storage.size }}
{{- with $values.storage.className }}{{ $_ = set $claim.spec "storageClassName" . }}{{ end }}
{{- end }}

{{/* The variables in a file of NAME=VALUE lines: (list $ FILE). */}}
{{- define "semel.variablesIn" -}}
{{- $variables := dict }}
{{- range (first .).Files.Lines (last .) }}
  {{- if regexMatch "^\\w+=" . }}
    {{- $parts := splitn "=" 2 . }}
    {{- $_ := set $variables $parts._0 $parts._1 }}
  {{- end }}
{{- end }}
{{- toJson $variables }}
{{- end }}

{{/* The variables of every Semel. */}}
{{- define "semel.settings" -}}
{{- $settings := dict "SEMEL_LOG_FORMAT" "json" "SEMEL_REDIS" (printf "redis://semel-redis.%s.svc:6379" .Release.Namespace) }}
{{- with .Values.externalRedis }}
  {{- if .url }}
    {{- $_ := set $settings "SEMEL_REDIS" .url }}
    {{- $_ = set $settings "SEMEL_REDIS_MODE" .mode }}
    {{- $_ = set $settings "SEMEL_REDIS_REPLICAS" (toJson .replicas) }}
    {{- if eq .mode "sentinel" }}{{ $_ = set $settings "SEMEL_REDIS_MASTER" .master }}{{ end }}
    {{- if .ca }}{{ $_ = set $settings "SEMEL_REDIS_CA" "/run/semel/routes/redis-ca.pem" }}{{ end }}
  {{- end }}
{{- end }}
{{- if .Values.upstreamCa }}{{ $_ := set $settings "SEMEL_UPSTREAM_CA" "/run/semel/routes/upstream-ca.pem" }}{{ end }}
{{- if .Values.otelCa }}{{ $_ := set $settings "OTEL_EXPORTER_OTLP_CERTIFICATE" "/run/semel/routes/otel-ca.pem" }}{{ end }}
{{- range $name, $value := merge dict .Values.settings .Values.otel }}
  {{- /* toString would write a large number as 1e+06. */}}
  {{- $_ := set $settings $name (kindIs "string" $value | ternary $value (toJson $value)) }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* Those of settings/guarded-values.yaml that are not at their defaults. */}}
{{- define "semel.guardedValues" -}}
{{- $given := dict }}
{{- range $name, $guard := .Files.Get "settings/guarded-values.yaml" | fromYaml }}
  {{- $path := splitList "." $name }}
  {{- $value := get (get $.Values (first $path)) (last $path) | default $guard.default | toString }}
  {{- if ne $value $guard.default }}{{ $_ := set $given $name $value }}{{ end }}
{{- end }}
{{- toJson $given }}
{{- end }}

{{/* A size as Kubernetes or Redis writes it, such as 1.5Gi, 4G or 512mb. */}}
{{- define "semel.bytes" -}}
{{- $units := dict "m" 1e6 "g" 1e9 "t" 1e12 "mi" 1048576 "mb" 1048576 "gi" 1073741824 "gb" 1073741824 "ti" 1099511627776 }}
{{- mulf (regexFind "[0-9.]+" .) (get $units (regexFind "[a-z]+" (lower .))) | int64 }}
{{- end }}
