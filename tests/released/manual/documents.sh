curl -H "Authorization: Bearer $KEY" "$URL/api/documents" -d '{"name": "Price list"}'
curl -H "Authorization: Bearer $KEY" "$URL/api/imports?documentId=$ID" --data-binary @prices.xlsx
