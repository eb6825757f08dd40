apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: any
spec:
  minReplicaCount: 0
  maxReplicaCount: 20
  pollingInterval: 2
  # Longer than a pause in an interview, so that a witness meets at most one cold start.
  cooldownPeriod: 1800
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 120
