{{- range $service, $_ := .Values.services }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "shoplore.metadata" (list $ $service) | nindent 2 }}
spec:
  selector:
    {{- include "shoplore.selector" (list $ $service) | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
