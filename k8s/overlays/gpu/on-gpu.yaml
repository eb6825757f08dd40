apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # There may be no spare GPU for a new pod. Faces wait in Redis meanwhile.
  strategy:
    rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: main
          image: sketsa.invalid/sketsa-cuda:0.1.0
          env:
            - {name: SKETSA_RUNTIME, value: cuda}
          resources:
            requests: {memory: 2Gi}
            limits: {memory: 4Gi, nvidia.com/gpu: 1}
