routes:
  - name: create-order
    match: POST example-crm/orders
    key: .body.request_id
    summary: '"Order for request \(.body.request_id)"'
    stamp: .body.external_id = $reference
    lookup:
      url: '@uri "/orders?external_id=\($reference)"'
      found: .body.items[] | select(.external_id == $reference)
