{{- if .Values.injection.enabled }}
{{- $agent := include "semel.injection.agent" . | fromJson }}
{{- $secrets := list .Values.secret.name "semel-variables" | toJson }}
{{- $optOut := "To run it unprotected, annotate it with semel.dev/sidecar=false." }}
# Sees each pod after every mutation, and refuses one that would start unprotected.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .Release.Namespace }}.pods.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
  # It outlasts an uninstall, or pods in a labelled namespace would start without Semel and nobody would know.
  annotations: {helm.sh/resource-policy: keep}
spec:
  {{- include "semel.injection.pods" . | nindent 2 }}
  variables:
    {{- range $name, $expression := include "semel.injection.terms" . | fromYaml }}
    - {name: {{ $name }}, expression: {{ quote $expression }}}
    {{- end }}
    - name: hasSemel
      expression: >-
        variables.inits.exists(c, c.name == 'semel' && c.?restartPolicy.orValue('') == 'Always'
          && '--role=sidecar' in c.?args.orValue([]))
    # The agents, and the containers that skip-containers names.
    - name: others
      expression: variables.inits.filter(c, !(c.name in ['semel', 'semel-egress'])) + object.spec.containers
    - name: privateVolumes
      expression: >-
        object.spec.?volumes.orValue([]).filter(v, v.name in ['semel-secrets', 'semel-private']
          || v.?secret.secretName.orValue('') in {{ $secrets }}
          || v.?projected.sources.orValue([]).exists(s, s.?secret.name.orValue('') in {{ $secrets }})).map(v, v.name)
  # The first that fails gives the message.
  validations:
    - expression: "!object.spec.?hostNetwork.orValue(false)"
      message: Semel cannot protect a pod with hostNetwork, because its proxy would be open to the whole node. {{ $optOut }}
    - expression: >-
        object.spec.?os.name.orValue('') != 'windows' && object.spec.?nodeSelector[?'kubernetes.io/os'].orValue('') != 'windows'
      message: Semel cannot protect a Windows pod. {{ $optOut }}
    - expression: variables.hasSemel || !(variables.inits + object.spec.containers).exists(c, c.name == 'semel')
      message: The name semel is taken by a container that is not Semel's sidecar. Rename it.
    - expression: variables.hasSemel || request.namespace in {{ toJson .Values.agentNamespaces }}
      messageExpression: >-
        'The namespace ' + request.namespace + ' is labelled {{ .Values.injection.label }}, but lacks the settings and secrets'
        + ' that Semel needs. Add it to agentNamespaces of the Helm release {{ .Release.Namespace }}/{{ .Release.Name }}, and upgrade that.'
    - expression: variables.hasSemel
      message: >-
        Semel was not injected. Either it has been uninstalled, or kube-apiserver's feature gate MutatingAdmissionPolicy is off.
        To run pods unprotected, remove the namespace's label {{ .Values.injection.label }}.
    - expression: >-
        variables.annotations.all(name, !name.startsWith('semel.dev/')
          || name in ['semel.dev/event', 'semel.dev/skip-containers'] && variables.annotations[name].trim() != ''
          || name in ['semel.dev/sidecar', 'semel.dev/python-hook', 'semel.dev/event-per-job'] && variables.annotations[name] in ['true', 'false'])
      message: >-
        An annotation that begins with semel.dev/ is wrong. sidecar, python-hook and event-per-job take "true" or "false",
        event takes a name, and skip-containers takes names separated by commas.
    {{- $longest := (include "semel.settings" . | fromJson).SEMEL_MAX_KEY | default "255" | atoi }}
    - expression: >-
        [string(variables.annotations[?'semel.dev/event'].orValue(''))].all(event, size(event) <= {{ $longest }}
          && !event.matches(r'\p{Cc}|(^|[^A-Za-z0-9])(null|undefined|None)($|[^A-Za-z0-9])|[$][({]|[{][{]|\[object Object]'))
      message: >-
        Semel would not start with this semel.dev/event. It has over {{ $longest }} characters, a control character, or what
        stands for a missing value, such as null or a template that was not filled in.
    - expression: >-
        ['event', 'event-per-job', 'python-hook', 'skip-containers'].map(name, 'semel.dev/' + name)
          .all(name, !object.metadata.?labels[?name].hasValue() || name in variables.annotations)
      message: semel.dev/event, event-per-job, python-hook and skip-containers have no effect as labels. Make them annotations.
    - expression: >-
        !('semel.dev/event' in variables.annotations) || variables.annotations[?'semel.dev/event-per-job'].orValue('') != 'true'
      message: A pod can have only one of semel.dev/event and semel.dev/event-per-job.
    - expression: >-
        variables.agents.all(c,
          (!(c.name in variables.initNames) || variables.initNames.indexOf(string(c.name)) > variables.initNames.indexOf('semel'))
          {{- range $agent.env }}
          && [c.?env.orValue([]).filter(e, e.name == '{{ .name }}')].all(found, size(found) > 0 && found[size(found) - 1].?value.orValue('') == '{{ .value }}')
          {{- end }})
      message: >-
        A container starts before Semel or does not use it, probably because a webhook changed it after the injection.
        To leave it unprotected, name it in the annotation semel.dev/skip-containers.
    - expression: >-
        variables.agents.all(c, c.?env.orValue([]).all(e, !has(e.valueFrom) || !(e.name in ['NODE_OPTIONS', 'JDK_JAVA_OPTIONS']
          || e.name == 'PYTHONPATH' && variables.annotations[?'semel.dev/python-hook'].orValue('') == 'true')))
      message: >-
        Semel must add to NODE_OPTIONS, JDK_JAVA_OPTIONS and, for Python's hook, PYTHONPATH, or clients would go round it.
        Give the variable a value instead of a valueFrom.
    - expression: >-
        variables.agents.all(c, c.?env.orValue([]).all(e, !(e.name in ['NO_PROXY', 'no_proxy'])
          || !e.?value.orValue('').split(',').exists(host, host.trim() == '*')))
      message: NO_PROXY=* leads every request round Semel. {{ $optOut }}
    - expression: >-
        variables.others.all(c, c.?securityContext.runAsUser.orValue(object.spec.?securityContext.runAsUser.orValue(0)) != 7411)
      message: Only Semel may run as user 7411.
    - expression: >-
        variables.others.all(c,
          !c.?volumeMounts.orValue([]).exists(m, m.name in variables.privateVolumes)
          && !c.?envFrom.orValue([]).exists(s, s.?secretRef.name.orValue('') in {{ $secrets }})
          && !c.?env.orValue([]).exists(e, e.?valueFrom.secretKeyRef.name.orValue('') in {{ $secrets }}))
      message: >-
        Only Semel may use the Secrets {{ .Values.secret.name }} and semel-variables, or mount semel-secrets or semel-private.
        With them, a container could change the ledger.
    - expression: >-
        !object.spec.?shareProcessNamespace.orValue(false) && !object.spec.?hostPID.orValue(false)
        || variables.others.all(c,
          c.?securityContext.runAsNonRoot.orValue(object.spec.?securityContext.runAsNonRoot.orValue(false)) == true)
      message: With shareProcessNamespace or hostPID, root could read Semel's secrets. Set runAsNonRoot on the pod.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .Release.Namespace }}.pods.semel.dev
  labels: {{- include "semel.labels" . | nindent 4 }}
  annotations: {helm.sh/resource-policy: keep}
spec:
  policyName: {{ .Release.Namespace }}.pods.semel.dev
  validationActions: [Deny]
{{- end }}
