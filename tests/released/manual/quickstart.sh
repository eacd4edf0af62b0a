URL=${URL:-http://127.0.0.1:8080}; cd "$(mktemp -d)"
person()  { curl -sS -b "$1" -c "$1" -X "$2" "$URL/api/$3" -d "$4" -w '\n'; }
program() { curl -sS -H "Authorization: Bearer $1" -X "$2" "$URL/api/$3" -d "$4" -w '\n'; }
field()   { python3 -c "import json, sys; print(json.load(sys.stdin)['$1'])"; }
signup()  { person "$1" POST auth/signup '{"email": "'$1'@example.com", "name": "'$1'", "password": "a long enough password", "invite": "'$2'"}'; }

signup owner "$INVITE"
person owner POST workspaces '{"name": "Juniper Cafe"}'
KEY=$(person owner POST keys '{"name": "My assistant", "access": "full"}' | field token)
program "$KEY" PUT business '{"sections": {"what": "A corner cafe"}}' | field confirmed   # False
person owner POST business/confirm | field confirmed                                      # True
person owner POST memory/on '{"agree": true}' | field state                               # on
signup intern "$(person owner POST invites '{"role": "intern"}' | field token)"
AGENT=$(person intern POST agent-tokens '{"name": "My agent"}'); TOKEN=$(echo "$AGENT" | field token)
program "$TOKEN" POST facts '{"text": "Catering orders go to Priya Raman at priya@example.com."}'
program "$TOKEN" POST facts/search '{"query": "Who takes catering orders?"}'   # go to [person] at [email]
person owner DELETE "agent-tokens/$(echo "$AGENT" | field id)"
program "$TOKEN" GET facts                                                     # unauthenticated
sleep 2; person owner GET activity                                             # agent_token.revoke
