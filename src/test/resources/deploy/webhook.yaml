# Calls webhook.py for pods with the label "webhook".
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: vault
webhooks:
  - name: vault.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    reinvocationPolicy: IfNeeded
    timeoutSeconds: 30
    clientConfig: {url: "https://127.0.0.1:8443", caBundle: CA_BUNDLE}
    objectSelector:
      matchExpressions: [{key: webhook, operator: Exists}]
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
