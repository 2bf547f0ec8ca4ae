{{- if .Values.secret.managed }}
{{- $home := .Release.Namespace }}
{{- $name := .Values.secret.name }}

{{- /* With a connection, even an empty list has fields. Without one, every rendering would make new keys. */}}
{{- if not (lookup "v1" "ConfigMap" $home "") }}
  {{- fail (printf "Helm cannot read the cluster, as under \"helm template\" and Argo CD, so it would replace the ledger key each time. Set secret.managed=false and make the Secret %s yourself: see docs/helm.md#secrets. To preview an installation, use --dry-run=server." $name) }}
{{- end }}

{{- $data := (lookup "v1" "Secret" $home $name).data | default dict }}
{{- if not (lookup "v1" "Secret" $home $name) }}
  {{- if or (lookup "v1" "PersistentVolumeClaim" $home "semel-console") (lookup "v1" "PersistentVolumeClaim" $home "data-semel-redis-0") }}
    {{- fail (printf "The Secret %s/%s is missing, but a ledger's volumes are there, and a new key could not read its records. Restore the Secret: see docs/helm.md#secrets." $home $name) }}
  {{- else if .Values.externalRedis.url }}
    {{- fail (printf "Your own Redis needs its password. Make the Secret %s/%s first, with redis-password, ledger-key and admin-token: see docs/helm.md#secrets." $home $name) }}
  {{- end }}
  {{- range list "redis-password" "ledger-key" "admin-token" }}
    {{- $_ := set $data . (randBytes 32 | sha256sum | b64enc) }}
  {{- end }}
  {{- /* A hook is no part of the release, so no upgrade, rollback or uninstall touches it. It is rendered only this once. */}}
  {{- $metadata := dict "name" $name "annotations" (dict "helm.sh/hook" "pre-install,pre-upgrade") }}
  {{- include "semel.write" (list . (dict "apiVersion" "v1" "kind" "Secret" "metadata" $metadata "data" $data)) }}
{{- end }}
{{- range list "redis-password" "ledger-key" "admin-token" }}
  {{- if not (get $data .) }}{{ fail (printf "The Secret %s/%s has no %s." $home $name .) }}{{ end }}
{{- end }}
{{- if not (regexMatch "^\\x{FEFF}?\\s*([[:xdigit:]]{64}|[-+/\\w]{43}=?)\\s*$" (get $data "ledger-key" | b64dec)) }}
  {{- fail (printf "The ledger-key of the Secret %s/%s is not 32 bytes in hex or base64, so no Semel would start. Make one with: openssl rand -hex 32" $home $name) }}
{{- end }}

{{- /* Sidecars get what they need, and never the admin token. */}}
{{- $copies := dict $name (pick $data "redis-password" "ledger-key") }}
{{- with (lookup "v1" "Secret" $home "semel-variables").data }}
  {{- $_ := set $copies "semel-variables" (omit . "SEMEL_ADMIN_TOKEN") }}
{{- end }}
{{- range $namespace := .Values.agentNamespaces }}
  {{- if not (lookup "v1" "Namespace" "" $namespace) }}
    {{- fail (printf "agentNamespaces lists %s, which does not exist. Create it first." $namespace) }}
  {{- end }}
  {{- range $copy, $part := $copies }}
    {{- $metadata := dict "name" $copy "namespace" $namespace }}
    {{- include "semel.write" (list $ (dict "apiVersion" "v1" "kind" "Secret" "metadata" $metadata "data" $part)) }}
  {{- end }}
{{- end }}
{{- end }}
