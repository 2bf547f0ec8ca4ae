{{- if .Values.injection.enabled }}
{{- $apiVersion := include "semel.injection.apiVersion" . }}
{{- $agent := include "semel.injection.agent" . | fromJson }}
{{- $sidecar := include "semel.injection.sidecar" . | fromJson }}
{{- $clients := include "semel.variablesIn" (list . "settings/clients.env") | fromJson }}
{{- $hook := include "semel.variablesIn" (list . "settings/python-hook.env") | fromJson }}
{{- /* These are not the policy's own variables, because kube-apiserver 1.33 can confuse those with another policy's. */}}
{{- $terms := include "semel.injection.terms" . | fromYaml }}
{{- $places := regexReplaceAll "\\s+" (include "semel.injection.places" $terms) " " }}
{{- $wantsHook := printf "%s[?'semel.dev/python-hook'].orValue('') == 'true'" $terms.annotations }}
# Does to a pod what the Kustomize components do to a workload. Each step adds only what is missing, so a pod that has
# Semel already, or that comes here again because a webhook has added a container, ends up the same.
apiVersion: {{ $apiVersion }}
kind: MutatingAdmissionPolicy
metadata:
  name: {{ .Release.Namespace }}.inject.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
spec:
  reinvocationPolicy: IfNeeded
  {{- include "semel.injection.pods" . | nindent 2 }}
    # Not a paramRef to the namespace's ConfigMap: kube-apiserver stops watching those once a binding has been deleted.
    - name: namespace-has-the-settings
      expression: request.namespace in {{ toJson .Values.agentNamespaces }}
    # check-pods.yaml refuses these two. Once injected they would be invalid, and never get as far as its message.
    - name: not-windows
      expression: object.spec.?os.name.orValue('') != 'windows'
    - name: the-name-semel-is-free
      expression: >-
        (object.spec.?initContainers.orValue([]) + object.spec.containers)
        .all(c, c.name != 'semel' || '--role=sidecar' in c.?args.orValue([]))
  # An empty list does not outlast its step, so each step makes the lists that it adds to.
  mutations:
    # The proxy's address replaces a container's own. Of two variables with one name, the last counts.
    {{- range $agent.env }}
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          {{ $places }}.filter(p, !has(p.container.env)).map(p, JSONPatch{op: 'add', path: p.path + '/env', value: []})
          + {{ $places }}.map(p, JSONPatch{
            op: '{{ .name }}' in p.names ? 'replace' : 'add',
            path: p.path + '/env/' + ('{{ .name }}' in p.names ? string(p.names.lastIndexOf('{{ .name }}')) : '-'),
            value: {{ include "semel.cel" . }}})
    {{- end }}
    # A container's own value of these would displace Semel's, and lead its clients round the proxy. So it gets both.
    {{- range $name, $value := merge (pick $clients "NODE_OPTIONS" "JDK_JAVA_OPTIONS") $hook }}
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          {{ $places }}
            .filter(p, '{{ $name }}' in p.names {{- if hasKey $hook $name }} && {{ $wantsHook }}{{ end }})
            .map(p, {'path': dyn(p.path + '/env/' + string(p.names.lastIndexOf('{{ $name }}'))),
                     'own': dyn(p.container.env[p.names.lastIndexOf('{{ $name }}')])})
            .filter(v, !has(v.own.valueFrom) && !v.own.?value.orValue('').contains({{ quote $value }}))
            .map(v, JSONPatch{op: 'add', path: v.path + '/value',
              value: {{ quote $value }} + (has(v.own.value) ? '{{ hasKey $hook $name | ternary ":" " " }}' + v.own.value : '')})
    {{- end }}
    # The clients' other variables. Kustomize's ConfigMaps have longer names.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          {{ $places }}.filter(p, !has(p.container.envFrom)).map(p, JSONPatch{op: 'add', path: p.path + '/envFrom', value: []})
          {{- range $agent.envFrom }}
          + {{ $places }}
            .filter(p, !p.container.?envFrom.orValue([]).exists(s, s.?configMapRef.name.orValue('').contains('{{ .configMapRef.name }}'))
              {{- if eq .configMapRef.name "semel-python-hook" }} && {{ $wantsHook }}{{ end }})
            .map(p, JSONPatch{op: 'add', path: p.path + '/envFrom/-', value: {{ include "semel.cel" . }}})
          {{- end }}
    # The trust folder.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          {{ $places }}.filter(p, !has(p.container.volumeMounts)).map(p, JSONPatch{op: 'add', path: p.path + '/volumeMounts', value: []})
          {{- range $agent.volumeMounts }}
          + {{ $places }}
            .filter(p, !p.container.?volumeMounts.orValue([]).exists(m, m.name == '{{ .name }}'))
            .map(p, JSONPatch{op: 'add', path: p.path + '/volumeMounts/-', value: {{ include "semel.cel" . }}})
          {{- end }}
    # Semel, as the first init container. It is moved back there if a webhook has put another before it.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          'semel' in {{ $terms.initNames }}
            ? [JSONPatch{op: 'move', from: '/spec/initContainers/' + string({{ $terms.initNames }}.indexOf('semel')), path: '/spec/initContainers/0'}]
            : (has(object.spec.initContainers) ? [] : [JSONPatch{op: 'add', path: '/spec/initContainers', value: []}])
              + (has(object.spec.volumes) ? [] : [JSONPatch{op: 'add', path: '/spec/volumes', value: []}])
              + [JSONPatch{op: 'add', path: '/spec/initContainers/0', value: {{ include "semel.cel" $sidecar.container }}}]
              + {{ include "semel.cel" $sidecar.volumes }}.map(v, JSONPatch{op: 'add', path: '/spec/volumes/-', value: v})
    # Its event. Without a Job's labels, event-per-job would give every pod the same one.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          !has(object.spec.initContainers[0].env) || object.spec.initContainers[0].env.exists(e, e.name == 'SEMEL_EVENT')
            ? []
            : ('semel.dev/event' in {{ $terms.annotations }}
                ? {{ include "semel.cel" (list (dict "name" "SEMEL_EVENT" "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.annotations['semel.dev/event']")))) }}
                : {{ $terms.annotations }}[?'semel.dev/event-per-job'].orValue('') == 'true'
                    && object.metadata.?labels[?'batch.kubernetes.io/controller-uid'].hasValue()
                  ? {{ include "semel.cel" (include "semel.injection.jobEvent" . | fromJsonArray) }}
                  : []
              ).map(e, JSONPatch{op: 'add', path: '/spec/initContainers/0/env/-', value: e})
    # The egress rules are set before anything else starts.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          'semel-egress' in {{ $terms.initNames }}
            ? [JSONPatch{op: 'move', path: '/spec/initContainers/0',
                from: '/spec/initContainers/' + string({{ $terms.initNames }}.indexOf('semel-egress'))}]
            : [
              {{- if ne .Values.egress.mode "none" }}
              {{- range include "semel.injection.egress" . | fromJsonArray }}
              JSONPatch{op: '{{ .op }}', path: '{{ .path }}', value: {{ include "semel.cel" .value }}},
              {{- end }}
              {{- end }}
            ]
    # Redis' NetworkPolicy and the PodMonitor select by this label.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          object.metadata.?labels[?'semel.dev/ledger'].hasValue()
            ? []
            : (has(object.metadata.labels) ? [] : [JSONPatch{op: 'add', path: '/metadata/labels', value: {}}])
              + [JSONPatch{op: 'add', path: '/metadata/labels/semel.dev~1ledger', value: {{ quote .Values.ledger }}}]
    {{- with .Values.imagePullSecrets }}
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          (has(object.spec.imagePullSecrets) ? [] : [JSONPatch{op: 'add', path: '/spec/imagePullSecrets', value: []}])
          + {{ toJson . }}
            .filter(name, !object.spec.?imagePullSecrets.orValue([]).exists(s, s.name == name))
            .map(name, JSONPatch{op: 'add', path: '/spec/imagePullSecrets/-', value: {'name': name}})
    {{- end }}
---
apiVersion: {{ $apiVersion }}
kind: MutatingAdmissionPolicyBinding
metadata:
  name: {{ .Release.Namespace }}.inject.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
spec:
  policyName: {{ .Release.Namespace }}.inject.semel.dev
{{- end }}
