# Every stage on ONNX Runtime's CPU provider. They start in seconds, so they scale from zero.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sketsa
resources: [../../base]
