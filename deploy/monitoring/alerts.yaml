# Everything below "spec:" is also a plain Prometheus rule file. docs/monitoring.md has the command, and the runbook.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: semel
spec:
  groups:
    # Every process reports the whole ledger's gauges, so these take the maximum and never the sum.
    - name: semel.ledger
      rules:
        - alert: SemelUnknownsAgeing
          expr: max by (ledger) (semel_oldest_open_seconds{state="unknown"}) > 15 * 60
          labels:
            severity: warning
          annotations:
            summary: A write's outcome has been unknown for {{ $value | humanizeDuration }}.
            runbook: docs/monitoring.md#semelunknownsageing
        - alert: SemelApprovalsWaiting
          expr: max by (ledger) (semel_oldest_open_seconds{state="awaiting_approval"}) > 10 * 60
          labels:
            severity: warning
          annotations:
            summary: A write has waited {{ $value | humanizeDuration }} for approval.
            runbook: docs/monitoring.md#semelapprovalswaiting
        - alert: SemelApprovedNotSent
          expr: max by (ledger) (semel_oldest_approved_seconds) > 15 * 60
          labels:
            severity: warning
          annotations:
            summary: An approved write has waited {{ $value | humanizeDuration }} to be sent.
            runbook: docs/monitoring.md#semelapprovednotsent
        # A saved request does not wait while it is being tried, so the alert must outlast those moments.
        - alert: SemelDeliveriesWaiting
          expr: max by (ledger) (avg_over_time(semel_deliveries_waiting[5m])) > 0.5
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: Saved requests have waited for half an hour to be delivered.
            runbook: docs/monitoring.md#semeldeliverieswaiting
        # An agent that is still there gets a minute to repeat the write.
        - alert: SemelDeliveryStopped
          expr: max by (ledger) (semel_oldest_undelivered_seconds) > 60
          labels:
            severity: warning
          annotations:
            summary: A write that Semel could not deliver has waited {{ $value | humanizeDuration }}.
            runbook: docs/monitoring.md#semeldeliverystopped
        - alert: SemelLedgerDown
          expr: count by (ledger) (semel_ledger_up == 0 unless semel_ledger_emptied == 1 unless semel_ledger_full == 1)
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: "{{ $value }} of Semel's processes cannot use the ledger, and refuse protected writes."
            runbook: docs/monitoring.md#semelledgerdown
        - alert: SemelLedgerMemoryHigh
          expr: max by (ledger) (semel_ledger_memory_used_bytes / (semel_ledger_memory_max_bytes > 0)) > 0.8
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Redis has used {{ $value | humanizePercentage }} of its memory.
            runbook: docs/monitoring.md#semelledgermemoryhigh
        # A whole day evens out the busy hours. The first writes to a new ledger are no trend.
        - alert: SemelLedgerFillingUp
          expr: |
            predict_linear(
              max by (ledger) (semel_ledger_memory_used_bytes / (semel_ledger_memory_max_bytes > 0))[1d:5m], 7 * 86400
            ) > 1
            and max by (ledger) (semel_ledger_memory_used_bytes / (semel_ledger_memory_max_bytes > 0)) > 0.3
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: At the last day's rate, Redis will be full within a week.
            runbook: docs/monitoring.md#semelledgerfillingup
        # A ledger at its limit takes a write whenever a record expires, so the alert must outlast those moments.
        - alert: SemelLedgerFull
          expr: max by (ledger) (max_over_time(semel_ledger_full[5m])) == 1
          labels:
            severity: critical
          annotations:
            summary: The ledger has run out of memory or disk, and refuses new writes.
            runbook: docs/monitoring.md#semelledgerfull
        - alert: SemelLedgerEmptied
          expr: max by (ledger) (semel_ledger_emptied) == 1
          labels:
            severity: critical
          annotations:
            summary: The ledger has lost its records. Protected writes are refused until an operator accepts the loss.
            runbook: docs/monitoring.md#semelledgeremptied
    # increase() misses what a new process counted before its first scrape, so a series that is new counts in full.
    - name: semel.events
      rules:
        - alert: SemelDuplicateFound
          expr: |
            sum by (ledger, route) (
              (max_over_time(semel_duplicates_total[1h]) unless last_over_time(semel_duplicates_total[1h] offset 1h))
              or increase(semel_duplicates_total[1h])
            ) > 0
          labels:
            severity: critical
          annotations:
            summary: An operation on route {{ $labels.route }} may have taken effect more than once.
            runbook: docs/monitoring.md#semelduplicatefound
        - alert: SemelCaDistrusted
          expr: |
            sum by (ledger, namespace, pod, instance) (
              (
                max_over_time(semel_requests_total{decision="ca_distrusted"}[15m])
                unless last_over_time(semel_requests_total{decision="ca_distrusted"}[1h] offset 15m)
              )
              or increase(semel_requests_total{decision="ca_distrusted"}[15m])
            ) > 0
          labels:
            severity: warning
          annotations:
            summary: A client of {{ or $labels.pod $labels.instance }} does not trust Semel's CA, so its HTTPS requests fail.
            runbook: docs/monitoring.md#semelcadistrusted
        - alert: SemelRequestsRefused
          expr: |
            sum by (ledger, route, decision) (
              rate(semel_requests_total{decision=~"bad_request|destination_denied|key_required|key_invalid|too_large|overloaded"}[5m])
            ) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Semel keeps refusing requests on route {{ $labels.route }} as {{ $labels.decision }}.
            runbook: docs/monitoring.md#semelrequestsrefused
    - name: semel.routes
      rules:
        - alert: SemelPaused
          expr: max by (ledger, route) (semel_paused) == 1
          for: 1h
          labels:
            severity: warning
          annotations:
            summary: Route {{ $labels.route }} has been paused for an hour, and sends no writes.
            runbook: docs/monitoring.md#semelpaused
        - alert: SemelRoutesStale
          expr: count by (ledger) (semel_routes_stale == 1)
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ $value }} of Semel's processes have refused a change to the routes, and keep the old ones."
            runbook: docs/monitoring.md#semelroutesstale
