# Routes name no port, so each test brings a target of its own and shares no operation with another.
routes:
  - match: localhost:${PASSED_PORT}
    action: pass
  - name: payment
    match: POST localhost:${PAYMENTS_PORT}/payments
    approval: {value: .body.total, above: 1000}
  - {name: brief-payment, match: "POST localhost:${PAYMENTS_PORT}/brief-payments", approval: required, keep-answer: 1s}
  - match: localhost/passed/**
    action: pass
  - match: localhost/forbidden/**
    action: deny

  - {match: localhost/observed/passed, action: pass}
  - {name: observed, match: POST localhost/observed/orders, action: observe}
  - {match: POST localhost/observed/needs-key, action: observe, require-key: true}
  - {match: POST localhost/observed/broken, action: observe, key: 'error("broken")'}
  - {match: POST localhost/observed/broken-condition, action: observe, when: 'error("broken")'}
  - match: POST localhost/observed/stamped
    action: observe
    stamp: .body.external_id = $reference
    provider-key: {header: Idempotency-Key, valid-for: 24h}

  - {name: counted, match: POST localhost/counted}
  - {name: routed, match: POST localhost/routed}
  - {name: impatient, match: POST localhost/impatient, timeout: 2s}
  - {name: waiting, match: POST localhost/waiting, wait: 80s}
  - {name: writing-get, match: GET localhost/create}
  - {name: conditional, match: POST localhost/conditional, when: .body.total > 0, require-key: true}

  - name: invoice
    match: POST localhost/invoices
    key: .body.invoice
    ignore: .body.memo
  - name: described
    match: POST localhost/described
    summary: '"Order of \(.body.total)"'
    source-revision: .body.version
    result-id: .headers.location
    redact: .body.card
    credentials: .body.auth
  - {name: query-keyed, match: POST localhost/query-keyed, key: .query.ref}
  - {name: scope-v1, match: 'POST localhost/v1/deals/{deal}', scope: deal, key: .body.ref}
  - {name: scope-v2, match: 'POST localhost/v2/deals/{deal}', scope: deal, key: .body.ref}
  - {name: sdk-keyed, match: POST localhost/sdk-keyed, client-key: per-attempt}
  - {name: single, match: POST localhost/single, account: single}
  - {name: tenants, match: POST localhost/tenants, account: '.headers["x-shop"]'}
  - {name: claimed, match: POST localhost/claimed, account: .claims.org}

  - name: in-band
    match: POST localhost/in-band
    outcomes:
      - {when: .body.ok == false, state: failed}
      - {when: .status == 503, state: ready}
    errors: '{status: 200, body: {ok: false, error: .body.code}}'
  - {name: broken-key, match: POST localhost/broken-key, key: .body.total | ascii_downcase}
  - name: broken-outcome
    match: POST localhost/broken-outcome
    outcomes: [{when: .body.total | ascii_downcase, state: failed}]
  - {name: retrying, match: POST localhost/retrying, retry: {attempts: 3, backoff: 50ms}}
  - {name: limited, match: POST localhost/limited, retry: {limit: 2}}

  - {name: brief-answer, match: POST localhost/brief-answer, keep-answer: 1s}
  - {name: brief-key, match: POST localhost/brief-key, keep-answer: 1s, keep-key: 1s}
  - {name: brief-miss, match: POST localhost/brief-miss, missed-window: 1s}
  - {name: repeat-window, match: POST localhost/repeat-window, repeat-window: 1h}

  - name: looked-up
    match: POST localhost/looked-up
    stamp: .body.external_id = $reference
    lookup: &by-reference
      url: '@uri "/orders?external_id=\($reference)"'
      found: .body.items[] | select(.external_id == $reference)
  - name: looked-up-impatient
    match: POST localhost/looked-up/impatient
    timeout: 2s
    stamp: .body.external_id = $reference
    lookup: *by-reference
  - name: looked-up-single
    match: POST localhost/looked-up/single
    timeout: 3s
    account: single
    stamp: .body.external_id = $reference
    lookup: *by-reference
  - name: looked-up-alone
    match: POST localhost/looked-up/alone
    timeout: 3s
    stamp: .body.external_id = $reference
    lookup:
      url: '@uri "/orders?external_id=\($reference)"'
      headers: {Authorization: "Bearer ${LOOKUP_TOKEN}"}
      found: .body.items[] | select(.external_id == $reference)
  - name: searched
    match: POST localhost/searched
    lookup:
      method: POST
      url: '"/search"'
      body: '{name: $request.body.customer}'
      found: .body.items[]
  - name: provably-absent
    match: POST localhost/provably-absent
    timeout: 2s
    stamp: .body.external_id = $reference
    lookup:
      url: '@uri "/orders?external_id=\($reference)"'
      found: .body.items[] | select(.external_id == $reference)
      answer: '{order: .id}'
      absent: .body.items == []
      absent-after: 1s

  - name: provider-keyed
    match: POST localhost/provider-keyed
    provider-key: {header: Idempotency-Key, valid-for: 23h}
  - name: provider-keyed-impatient
    match: POST localhost/provider-keyed/impatient
    timeout: 2s
    provider-key: {header: Idempotency-Key, valid-for: 23h}
  - name: provider-keyed-unlocked
    match: POST localhost/provider-keyed/unlocked
    provider-key: {header: Idempotency-Key, valid-for: 23h, locks: false}
  - name: key-in-body
    match: POST localhost/key-in-body
    provider-key: {field: .body.idempotency_key, valid-for: 23h}
  - name: key-expires-unchecked
    match: POST localhost/key-expires/unchecked
    timeout: 2s
    provider-key: {header: Idempotency-Key, valid-for: 3s}
  - name: key-expires
    match: POST localhost/key-expires
    timeout: 2s
    provider-key: {header: Idempotency-Key, valid-for: 3s}
    stamp: .body.external_id = $reference
    lookup: *by-reference
