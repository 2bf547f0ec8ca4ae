# For `promtool test rules`. Samples are a minute apart.
rule_files: [rules.yaml]
tests:
  - name: an ageing unknown alerts once for each ledger, whoever reports it
    interval: 1m
    input_series:
      - {series: 'semel_oldest_open_seconds{state="unknown",ledger="a",pod="1"}', values: 0+60x20 0x5}
      - {series: 'semel_oldest_open_seconds{state="unknown",ledger="a",pod="2"}', values: 0+60x20 0x5}
      - {series: 'semel_oldest_open_seconds{state="unknown",ledger="a",pod="cut-off"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: 'semel_oldest_open_seconds{state="unknown",ledger="b",pod="3"}', values: 30x25}
      - {series: 'semel_oldest_open_seconds{state="ready",ledger="b",pod="3"}', values: 9000x25}
    alert_rule_test:
      - {alertname: SemelUnknownsAgeing, eval_time: 14m}
      - alertname: SemelUnknownsAgeing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: A write's outcome has been unknown for 16m 0s.
              runbook: docs/monitoring.md#semelunknownsageing
      - {alertname: SemelUnknownsAgeing, eval_time: 22m}
      - {alertname: SemelApprovalsWaiting, eval_time: 16m}

  - name: a waiting approval alerts, also with no ledger label
    interval: 1m
    input_series:
      - {series: 'semel_oldest_open_seconds{state="awaiting_approval",instance="1"}', values: 0+60x12}
      - {series: 'semel_oldest_open_seconds{state="awaiting_approval",instance="2"}', values: 0+60x12}
    alert_rule_test:
      - {alertname: SemelApprovalsWaiting, eval_time: 9m}
      - alertname: SemelApprovalsWaiting
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A write has waited 11m 0s for approval.
              runbook: docs/monitoring.md#semelapprovalswaiting

  - name: one process without its ledger alerts, but not for a blip
    interval: 1m
    input_series:
      - {series: 'semel_ledger_up{ledger="a",pod="1"}', values: 1 0 1 1 0 0 0 1}
      - {series: 'semel_ledger_up{ledger="a",pod="2"}', values: 1x7}
      - {series: 'semel_ledger_emptied{ledger="a",pod="1"}', values: 0x7}
      - {series: 'semel_ledger_emptied{ledger="a",pod="2"}', values: 0x7}
    alert_rule_test:
      - {alertname: SemelLedgerDown, eval_time: 1m}
      - alertname: SemelLedgerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {ledger: a, severity: critical}
            exp_annotations:
              summary: 1 of Semel's processes cannot use the ledger, and refuse protected writes.
              runbook: docs/monitoring.md#semelledgerdown
      - {alertname: SemelLedgerDown, eval_time: 7m}
      - {alertname: SemelLedgerEmptied, eval_time: 5m}

  - name: a full ledger alerts at once and not as down too, and until it has had room for a while
    interval: 1m
    input_series:
      - {series: 'semel_ledger_up{ledger="a",pod="1"}', values: 1 0 0 0 1 0 1x7}
      - {series: 'semel_ledger_full{ledger="a",pod="1"}', values: 0 1 1 1 0 1 0x7}
      - {series: 'semel_ledger_full{ledger="a",pod="2"}', values: 0 1 1 1 0 1 0x7}
    alert_rule_test:
      - {alertname: SemelLedgerFull, eval_time: 0m}
      - {alertname: SemelLedgerDown, eval_time: 3m}
      - alertname: SemelLedgerFull
        eval_time: 4m
        exp_alerts:
          - exp_labels: {ledger: a, severity: critical}
            exp_annotations:
              summary: The ledger has run out of memory or disk, and refuses new writes.
              runbook: docs/monitoring.md#semelledgerfull
      - {alertname: SemelLedgerFull, eval_time: 11m}

  - name: memory alerts above four fifths, but not without a limit or for a file
    interval: 1m
    input_series:
      - {series: 'semel_ledger_memory_used_bytes{ledger="a",pod="1"}', values: 850x20 700x5}
      - {series: 'semel_ledger_memory_max_bytes{ledger="a",pod="1"}', values: 1000x26}
      - {series: 'semel_ledger_memory_used_bytes{ledger="roomy",pod="1"}', values: 790x26}
      - {series: 'semel_ledger_memory_max_bytes{ledger="roomy",pod="1"}', values: 1000x26}
      - {series: 'semel_ledger_memory_used_bytes{ledger="unlimited",pod="1"}', values: 850x26}
      - {series: 'semel_ledger_memory_max_bytes{ledger="unlimited",pod="1"}', values: 0x26}
      - {series: 'semel_ledger_memory_used_bytes{ledger="file",pod="1"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN}
      - {series: 'semel_ledger_memory_max_bytes{ledger="file",pod="1"}', values: NaN NaN NaN NaN NaN NaN NaN NaN NaN}
    alert_rule_test:
      - {alertname: SemelLedgerMemoryHigh, eval_time: 9m}
      - alertname: SemelLedgerMemoryHigh
        eval_time: 11m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: Redis has used 85% of its memory.
              runbook: docs/monitoring.md#semelledgermemoryhigh
      - {alertname: SemelLedgerMemoryHigh, eval_time: 22m}

  - name: growth alerts if it fills Redis within a week, but not if it is slow or the ledger is nearly empty
    interval: 1m
    input_series:
      - {series: 'semel_ledger_memory_used_bytes{ledger="a",pod="1"}', values: 400+0.1x120}
      - {series: 'semel_ledger_memory_max_bytes{ledger="a",pod="1"}', values: 1000x120}
      - {series: 'semel_ledger_memory_used_bytes{ledger="slow",pod="1"}', values: 400+0.01x120}
      - {series: 'semel_ledger_memory_max_bytes{ledger="slow",pod="1"}', values: 1000x120}
      - {series: 'semel_ledger_memory_used_bytes{ledger="new",pod="1"}', values: 10+1x120}
      - {series: 'semel_ledger_memory_max_bytes{ledger="new",pod="1"}', values: 1000x120}
    alert_rule_test:
      - {alertname: SemelLedgerFillingUp, eval_time: 30m}
      - alertname: SemelLedgerFillingUp
        eval_time: 90m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: At the last day's rate, Redis will be full within a week.
              runbook: docs/monitoring.md#semelledgerfillingup

  - name: an emptied ledger alerts at once, and not as down too
    interval: 1m
    input_series:
      - {series: 'semel_ledger_up{ledger="a",pod="1"}', values: 1 0 0 0 1}
      - {series: 'semel_ledger_up{ledger="a",pod="2"}', values: 1 0 0 0 1}
      - {series: 'semel_ledger_emptied{ledger="a",pod="1"}', values: 0 1 1 1 0}
      - {series: 'semel_ledger_emptied{ledger="a",pod="2"}', values: 0 1 1 1 0}
    alert_rule_test:
      - alertname: SemelLedgerEmptied
        eval_time: 1m
        exp_alerts:
          - exp_labels: {ledger: a, severity: critical}
            exp_annotations:
              summary: The ledger has lost its records. Protected writes are refused until an operator accepts the loss.
              runbook: docs/monitoring.md#semelledgeremptied
      - {alertname: SemelLedgerDown, eval_time: 3m}
      - {alertname: SemelLedgerEmptied, eval_time: 4m}

  - name: a duplicate alerts for an hour, also from a pod that was scraped only once
    interval: 1m
    input_series:
      - {series: 'semel_duplicates_total{route="orders",pod="old"}', values: 0x69 1x80}
      - {series: 'semel_duplicates_total{route="refunds",pod="job"}', values: _x70 1 stale}
      - {series: 'semel_duplicates_total{route="quotes",pod="old"}', values: 0x150}
    alert_rule_test:
      - {alertname: SemelDuplicateFound, eval_time: 69m}
      - alertname: SemelDuplicateFound
        eval_time: 80m
        exp_alerts:
          - exp_labels: {route: orders, severity: critical}
            exp_annotations:
              summary: An operation on route orders may have taken effect more than once.
              runbook: docs/monitoring.md#semelduplicatefound
          - exp_labels: {route: refunds, severity: critical}
            exp_annotations:
              summary: An operation on route refunds may have taken effect more than once.
              runbook: docs/monitoring.md#semelduplicatefound
      - {alertname: SemelDuplicateFound, eval_time: 135m}

  - name: distrust names the pod, and an old count does not alert again after a missed scrape
    interval: 1m
    input_series:
      - {series: 'semel_requests_total{decision="ca_distrusted",pod="agent-1",instance="i"}', values: 3x29 stale _ 3x20}
      - {series: 'semel_requests_total{decision="ca_distrusted",instance="host:7412"}', values: 0x49 1 2 3}
      - {series: 'semel_requests_total{decision="forwarded",pod="agent-2",instance="j"}', values: 0+5x52}
    alert_rule_test:
      - alertname: SemelCaDistrusted
        eval_time: 1m
        exp_alerts:
          - exp_labels: {pod: agent-1, instance: i, severity: warning}
            exp_annotations:
              summary: A client of agent-1 does not trust Semel's CA, so its HTTPS requests fail.
              runbook: docs/monitoring.md#semelcadistrusted
      - {alertname: SemelCaDistrusted, eval_time: 20m}
      - {alertname: SemelCaDistrusted, eval_time: 46m}
      - alertname: SemelCaDistrusted
        eval_time: 52m
        exp_alerts:
          - exp_labels: {instance: "host:7412", severity: warning}
            exp_annotations:
              summary: A client of host:7412 does not trust Semel's CA, so its HTTPS requests fail.
              runbook: docs/monitoring.md#semelcadistrusted

  - name: a refused file alerts unless it is soon mended
    interval: 1m
    input_series:
      - {series: 'semel_routes_stale{ledger="a",pod="1"}', values: 0 1x9 0x5}
      - {series: 'semel_routes_stale{ledger="a",pod="2"}', values: 0 1 1 0x13}
    alert_rule_test:
      - {alertname: SemelRoutesStale, eval_time: 4m}
      - alertname: SemelRoutesStale
        eval_time: 8m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: 1 of Semel's processes have refused a change to the routes, and keep the old ones.
              runbook: docs/monitoring.md#semelroutesstale
      - {alertname: SemelRoutesStale, eval_time: 12m}

  - name: an approved write that nobody sends alerts
    interval: 1m
    input_series:
      - {series: 'semel_oldest_approved_seconds{ledger="a",pod="1"}', values: 0+60x20 0x5}
      - {series: 'semel_oldest_approved_seconds{ledger="a",pod="2"}', values: 0+60x20 0x5}
    alert_rule_test:
      - {alertname: SemelApprovedNotSent, eval_time: 14m}
      - alertname: SemelApprovedNotSent
        eval_time: 16m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: An approved write has waited 16m 0s to be sent.
              runbook: docs/monitoring.md#semelapprovednotsent
      - {alertname: SemelApprovedNotSent, eval_time: 22m}

  - name: a delivery that keeps being tried alerts, and a passing one does not
    interval: 1m
    input_series:
      - {series: 'semel_deliveries_waiting{ledger="a",pod="1"}', values: 1x14 0 1x20 0x9}
      - {series: 'semel_deliveries_waiting{ledger="b",pod="2"}', values: 0x9 1 0x19 1 0x14}
    alert_rule_test:
      - {alertname: SemelDeliveriesWaiting, eval_time: 29m}
      - alertname: SemelDeliveriesWaiting
        eval_time: 31m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: Saved requests have waited for half an hour to be delivered.
              runbook: docs/monitoring.md#semeldeliverieswaiting
      - {alertname: SemelDeliveriesWaiting, eval_time: 42m}

  - name: a stopped delivery alerts until somebody acts, unless its agent repeats it at once
    interval: 1m
    input_series:
      - {series: 'semel_oldest_undelivered_seconds{ledger="a",pod="1"}', values: 0+60x120 0x5}
      - {series: 'semel_oldest_undelivered_seconds{ledger="a",pod="2"}', values: 0+60x120 0x5}
      - {series: 'semel_oldest_undelivered_seconds{ledger="b",pod="3"}', values: 0x119 30 0x5}
    alert_rule_test:
      - {alertname: SemelDeliveryStopped, eval_time: 1m}
      - alertname: SemelDeliveryStopped
        eval_time: 120m
        exp_alerts:
          - exp_labels: {ledger: a, severity: warning}
            exp_annotations:
              summary: A write that Semel could not deliver has waited 2h 0m 0s.
              runbook: docs/monitoring.md#semeldeliverystopped
      - {alertname: SemelDeliveryStopped, eval_time: 122m}

  - name: refusals alert if they go on, unlike one of them or writes that are held back
    interval: 1m
    input_series:
      - {series: 'semel_requests_total{ledger="a",route="unmatched",decision="bad_request"}', values: 0+1x20 20x10}
      - {series: 'semel_requests_total{ledger="a",route="orders",decision="key_required"}', values: 0 0 1x28}
      - {series: 'semel_requests_total{ledger="a",route="orders",decision="precondition_failed"}', values: 0+1x30}
    alert_rule_test:
      - {alertname: SemelRequestsRefused, eval_time: 14m}
      - alertname: SemelRequestsRefused
        eval_time: 18m
        exp_alerts:
          - exp_labels: {ledger: a, route: unmatched, decision: bad_request, severity: warning}
            exp_annotations:
              summary: Semel keeps refusing requests on route unmatched as bad_request.
              runbook: docs/monitoring.md#semelrequestsrefused
      - {alertname: SemelRequestsRefused, eval_time: 28m}

  - name: a pause that lasts alerts once
    interval: 1m
    input_series:
      - {series: 'semel_paused{ledger="a",route="refund",pod="1"}', values: 1x65 0x5}
      - {series: 'semel_paused{ledger="a",route="refund",pod="2"}', values: 1x65 0x5}
      - {series: 'semel_paused{ledger="a",route="*",pod="1"}', values: 0x70}
    alert_rule_test:
      - {alertname: SemelPaused, eval_time: 59m}
      - alertname: SemelPaused
        eval_time: 61m
        exp_alerts:
          - exp_labels: {ledger: a, route: refund, severity: warning}
            exp_annotations:
              summary: Route refund has been paused for an hour, and sends no writes.
              runbook: docs/monitoring.md#semelpaused
      - {alertname: SemelPaused, eval_time: 68m}
