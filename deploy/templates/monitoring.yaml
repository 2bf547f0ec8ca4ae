{{- $objects := list }}
{{- if .Values.monitoring.podMonitor }}
  {{- $objects = append $objects (include "semel.read" (list . "monitoring/pod-monitor.yaml" "PodMonitor") | fromJson) }}
{{- end }}
{{- if .Values.monitoring.rules }}
  {{- $objects = append $objects (include "semel.read" (list . "monitoring/alerts.yaml" "PrometheusRule") | fromJson) }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
  {{- $metadata := dict "name" "semel-dashboard" "labels" (dict "grafana_dashboard" "1") }}
  {{- $data := dict "semel-dashboard.json" (.Files.Get "monitoring/semel-dashboard.json") }}
  {{- $objects = append $objects (dict "apiVersion" "v1" "kind" "ConfigMap" "metadata" $metadata "data" $data) }}
{{- end }}

{{- range $objects }}
  {{- include "semel.write" (list $ (merge . (dict "metadata" (dict "labels" (deepCopy $.Values.monitoring.labels))))) }}
{{- end }}
