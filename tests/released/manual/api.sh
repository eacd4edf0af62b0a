curl -H "Authorization: Bearer $KEY" "$URL/api/business?view=confirmed"
curl -H "Authorization: Bearer $KEY" "$URL/api/facts/search" -d '{"query": "Can I get a refund?"}'
curl -H "Authorization: Bearer $KEY" "$URL/api/context" -d '{"query": "delivery", "maxTokens": 500}'
