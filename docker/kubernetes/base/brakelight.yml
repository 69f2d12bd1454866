clusters:
  - name: prod
    bootstrap: [kafka:9092]
    metrics: ['http://{host}:7071/metrics']
