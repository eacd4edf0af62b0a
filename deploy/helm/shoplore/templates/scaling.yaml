{{- range $service, $own := .Values.services }}
{{- $this := list $ $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "shoplore.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "shoplore.selector" $this | nindent 6 }}
{{- if $.Values.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "shoplore.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: {{ include "shoplore.name" $this }}
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ $own.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $.Values.autoscaling.cpuPercent }}}
{{- end }}
{{- end }}
