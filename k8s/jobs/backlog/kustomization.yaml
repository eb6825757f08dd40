apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sketsa
resources: [job.yaml]
components: [../../components/restricted]
