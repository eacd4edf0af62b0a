# Prometheus rules. They expect every replica of every service in a job named shoplore.
# docs/monitoring.md says what to do about each.
groups:
  - name: shoplore
    rules:
      - alert: ShoploreDown
        expr: up{job="shoplore"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      # `up == 0` cannot fire for a target that has vanished from service discovery. These four can.
      - alert: ShoploreMissing
        expr: absent(shoplore_gateway_running)
        for: 5m
        labels: {severity: critical, part: gateway}
        annotations:
          summary: No replica of gateway is being scraped.

      - alert: ShoploreMissing
        expr: absent(shoplore_business_memory_running)
        for: 5m
        labels: {severity: critical, part: business-memory}
        annotations:
          summary: No replica of business-memory is being scraped.

      - alert: ShoploreMissing
        expr: absent(shoplore_fact_memory_running)
        for: 5m
        labels: {severity: critical, part: fact-memory}
        annotations:
          summary: No replica of fact-memory is being scraped.

      - alert: ShoploreMissing
        expr: absent(shoplore_activity_log_running)
        for: 5m
        labels: {severity: critical, part: activity-log}
        annotations:
          summary: No replica of activity-log is being scraped.

      - alert: ShoploreFailingRequests
        expr: |
          sum by (instance) (rate(shoplore_request_seconds_count{status=~"5.."}[5m]))
            / sum by (instance) (rate(shoplore_request_seconds_count[5m])) > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails more than 2% of its requests."

      - alert: ShoploreDeletionsOwed
        expr: max(shoplore_deletions_owed) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: An owner has asked for a deletion that a service has not carried out.

      - alert: ShoploreSlow
        expr: |
          histogram_quantile(0.95, sum by (instance, le) (rate(shoplore_request_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over a second for one request in twenty."

      - alert: ShoplorePoolFull
        expr: avg_over_time(shoplore_pool_in_use[5m]) / shoplore_pool_size > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses nearly all of its database connections."

      - alert: ShoploreRedactionBehind
        expr: avg_over_time(shoplore_redaction_queue[5m]) > 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Facts are waiting for redaction on {{ $labels.instance }}."

      - alert: ShoploreActivityLate
        expr: shoplore_outbox_oldest_seconds > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Events of {{ $labels.instance }} are not reaching the activity log."

      - alert: ShoploreActivityBehind
        expr: max(shoplore_stream_lag) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The activity log reads events more slowly than they arrive.

      - alert: ShoploreEventsParked
        expr: max(delta(shoplore_events_parked[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: The activity log has set aside an event that it could not read.

      - alert: ShoploreMailRefused
        expr: max(shoplore_mail_refused) > 0
        labels: {severity: warning}
        annotations:
          summary: The mail server refuses Shoplore's mail, so invites and reset links are waiting.
