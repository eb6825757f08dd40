# The two networks in one Triton server, which stays up. The stages that call it need no GPU, and scale from zero.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sketsa
resources: [../../base, server]
patches:
  - target: {kind: Deployment, name: text-to-sketch|sketch-to-photo}
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: any
      spec:
        template:
          spec:
            containers:
              - name: main
                env:
                  - {name: SKETSA_RUNTIME, value: triton}
                  - {name: SKETSA_TRITON_URL, value: "triton:8001"}
  - target: {kind: ScaledObject, name: text-to-sketch|sketch-to-photo}
    # Two full batches for each worker.
    patch: |
      - {op: replace, path: /spec/triggers/0/metadata/listLength, value: "32"}
