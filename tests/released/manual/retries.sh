curl -H "Authorization: Bearer $TOKEN" -H "Idempotency-Key: $UUID" \
  --json '{"system": "Xero invoices"}' $URL/api/system-reads
