{{- $console := include "semel.read" (list . "base/console.yaml" "Deployment") | fromJson }}
{{- $claim := include "semel.read" (list . "base/console.yaml" "PersistentVolumeClaim") | fromJson }}
{{- include "semel.configure" (list . $console $claim .Values.console .Values.image) }}
{{- $_ := set $console.spec.template.metadata.labels "semel.dev/ledger" .Values.ledger }}
{{- /* Semel reloads its routes, but reads these only when it starts. */}}
{{- $settings := print (include "semel.settings" .) .Values.externalRedis.ca .Values.upstreamCa .Values.otelCa }}
{{- $_ = set $console.spec.template.metadata.annotations "checksum/settings" (sha256sum $settings) }}
{{- /* It outlasts an uninstall, as Redis' volume does, so that a ledger that comes back empty is noticed. */}}
{{- $_ = set $claim.metadata "annotations" (dict "helm.sh/resource-policy" "keep") }}

{{- include "semel.write" (list . (include "semel.read" (list . "base/console.yaml" "Service") | fromJson)) }}
{{- include "semel.write" (list . $claim) }}
{{- include "semel.write" (list . $console) }}

{{- with .Values.console.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: semel-console
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "semel.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: semel-console, port: {name: http}}
{{- end }}
{{- end }}
