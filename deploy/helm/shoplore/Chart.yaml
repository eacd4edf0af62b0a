apiVersion: v2
name: shoplore
description: Shoplore's four services, over a PostgreSQL and a Redis or Valkey that you provide.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
