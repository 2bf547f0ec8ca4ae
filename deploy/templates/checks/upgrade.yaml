{{- /* An upgrade that is given any value forgets the earlier ones. These must not fall back to their defaults unasked. */}}

{{- $annotation := dig "metadata" "annotations" "semel.dev/guarded-values" "{}" (lookup "v1" "ConfigMap" .Release.Namespace "semel-settings") }}
{{- $now := include "semel.guardedValues" . | fromJson }}
{{- $guarded := .Files.Get "settings/guarded-values.yaml" | fromYaml }}
{{- range .Values.allowReset }}
  {{- if not (hasKey $guarded .) }}
    {{- fail (printf "allowReset lists %s, but takes only these: %s." . (keys $guarded | sortAlpha | join ", ")) }}
  {{- end }}
{{- end }}
{{- range $name, $was := fromJson $annotation }}
  {{- if and (hasKey $guarded $name) (not (hasKey $now $name)) (not (has $name $.Values.allowReset)) }}
    {{- fail (printf "%s was %s and is now at its default, so %s. Give Helm all your values. To reset it on purpose, add --set 'allowReset={%s}'." $name $was (get $guarded $name).otherwise $name) }}
  {{- end }}
{{- end }}

{{- $routes := get ((lookup "v1" "ConfigMap" .Release.Namespace "semel-routes").data | default dict) "semel.yaml" }}
{{- if and (not .Values.routes) (not (has (regexReplaceAll "(?m)^#.*" $routes "" | trim) (list "" "unmatched: protect"))) }}
  {{- fail "routes is empty, so the routes in force would be dropped, with their keys and approvals. Give Helm all your values. To drop them on purpose, use --set 'routes=unmatched: protect'." }}
{{- end }}
