# The two networks on ONNX Runtime's CUDA provider, a GPU for each worker. Color correction is too small to need one.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sketsa
resources: [../../base]
# A GPU node can take minutes to start.
components: [../../components/always-warm]
patches:
  - path: on-gpu.yaml
    target: {kind: Deployment, name: text-to-sketch|sketch-to-photo}
  - target: {kind: ScaledObject, name: text-to-sketch|sketch-to-photo}
    # Two full batches for each worker.
    patch: |
      - {op: replace, path: /spec/triggers/0/metadata/listLength, value: "32"}
      - {op: replace, path: /spec/maxReplicaCount, value: 4}
