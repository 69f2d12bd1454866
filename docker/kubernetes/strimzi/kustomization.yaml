# A Strimzi cluster, and Brakelight reading it over mutual TLS. See docs/installing.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kafka
resources:
  - ../base
  - kafka.yaml
  - kafka-user.yaml
configMapGenerator:
  - name: brakelight
    behavior: replace
    files: [brakelight.yml]
patches:
  - path: certificates.yaml
