apiVersion: v2
name: shoplore
description: Shoplore's four services, over a PostgreSQL and a Redis or Valkey that you provide.
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
