# Needs a Secret named `brakelight` with DATABASE_URL and BRAKELIGHT_PASSWORD. See docs/installing.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
configMapGenerator:
  - name: brakelight
    files: [brakelight.yml]
images:
  - name: brakelight
    # Where you pushed the image. There is no published one.
    newName: registry.example.com/brakelight
    newTag: 0.1.0
