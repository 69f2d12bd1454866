apiVersion: v2
name: brakelight
description: Tells Kafka's on-call engineers whether Kafka is slow or throttling
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
