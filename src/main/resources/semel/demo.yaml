# The routes of `semel demo`. Its mock CRM has no idempotency keys.
routes:
  - name: create-order
    match: POST 127.0.0.1/orders
    summary: '"Order of \(.body.total) for \(.body.customer)"'
    stamp: .body.external_id = $reference
    lookup:
      url: '@uri "/orders?external_id=\($reference)"'
      found: .body.items[] | select(.external_id == $reference)
    approval: {value: .body.total, above: 1000}
    deliver: true
  - name: send-invoice
    match: POST 127.0.0.1/invoices
    summary: '"Invoice of \(.body.total) for \(.body.customer)"'
    stamp: .body.external_id = $reference
