image:
  # Required: where you pushed the image built from deploy/Dockerfile.
  repository: ""
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, such as [regcred].
  pullSecrets: []

# Required: the address that people use, such as https://shop.example.com
publicUrl: ""

# Address ranges of your ingress controller's pods. Only they are believed about a client's address.
trustedProxies: []

# Further settings for every service, without the SHOPLORE_ prefix, such as {SIGNUP: open}.
settings: {}

# A Secret that you made, with every key under `secrets`. Leave it empty to have the chart make one.
existingSecret: ""
secrets:
  operator-token: ""
  redis-url: ""
  gateway-database-url: ""
  business-memory-database-url: ""
  fact-memory-database-url: ""
  activity-log-database-url: ""
  business-memory-key: ""
  fact-memory-key: ""
  activity-log-key: ""
# Keys that the Secret may have too. The gateway gets each as a setting: smtp-url as SHOPLORE_SMTP_URL.
optionalSecrets:
  smtp-url: ""
  # Protects second factors and webhooks in a backup. Without it, operator-token does, and must not change.
  sealing-key: ""
  old-sealing-key: ""

# With autoscaling, `replicas` is the least number.
services:
  gateway:
    replicas: 2
    maxReplicas: 10
    resources:
      requests: {cpu: 500m, memory: 256Mi}
      limits: {cpu: "2", memory: 1Gi}
  business-memory:
    replicas: 2
    maxReplicas: 4
    resources:
      requests: {cpu: 250m, memory: 128Mi}
      limits: {cpu: "1", memory: 512Mi}
  fact-memory:
    replicas: 2
    maxReplicas: 10
    resources:
      requests: {cpu: "1", memory: 1Gi}
      # Up to four pictures are read at once, and each may take 0.85 GB.
      limits: {cpu: "2", memory: 5Gi}
  activity-log:
    replicas: 2
    maxReplicas: 4
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {cpu: "1", memory: 512Mi}

autoscaling:
  enabled: true
  cpuPercent: 70

ingress:
  enabled: false
  className: ""
  # The certificate for publicUrl's host.
  tlsSecret: ""
  # An import may be 128 MiB, so raise your controller's limit on bodies here.
  annotations: {}

networkPolicy:
  enabled: true
  # Peers that may reach the gateway, such as your ingress controller. Empty means anyone.
  gatewayFrom: []
  # Peers that may reach every service, such as Prometheus. Empty means no one.
  monitoringFrom: []
  # Where PostgreSQL and Redis are. An empty `to` means any address, on these ports only.
  servers:
    to: []
    ports: [5432, 6432, 6379, 6380]
  # What else the gateway may reach: HTTPS for webhooks, followed addresses and AI clients' metadata, and mail.
  # Add 80 to follow sites that have no HTTPS.
  gatewayPorts: [443, 465, 587]

podAnnotations: {}
nodeSelector: {}
tolerations: []
