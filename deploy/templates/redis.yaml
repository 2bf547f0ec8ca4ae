{{- if not .Values.externalRedis.url }}
{{- $redis := include "semel.read" (list . "base/redis.yaml" "StatefulSet") | fromJson }}
{{- include "semel.configure" (list . $redis (first $redis.spec.volumeClaimTemplates) .Values.redis .Values.redis.image) }}
{{- $script := regexReplaceAll "--maxmemory \\w+" (.Files.Get "base/start-redis.sh") (print "--maxmemory " .Values.redis.maxmemory) }}
{{- $_ := set $redis.spec.template.metadata.annotations "checksum/script" (sha256sum $script) }}

{{- include "semel.write" (list . (dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" (dict "name" "semel-redis") "data" (dict "start-redis.sh" $script))) }}
{{- include "semel.write" (list . (include "semel.read" (list . "base/redis.yaml" "Service") | fromJson)) }}
{{- include "semel.write" (list . $redis) }}
{{- end }}
