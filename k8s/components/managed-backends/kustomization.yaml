# Removes the bundled Redis and PostgreSQL. overlays/managed shows how to name others.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [network-policies.yaml]
patches:
  - target: {labelSelector: backend=bundled}
    patch: |
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata:
        name: any
