# Publishes and promotes the shipped release, unless the registry has a live one. Services wait for this.
apiVersion: batch/v1
kind: Job
metadata:
  name: registry-init
spec:
  ttlSecondsAfterFinished: 600
  template:
    metadata:
      labels: {app: registry-init, registry: user}
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: sketsa.invalid/sketsa:0.1.0
          args: [models, init]
          envFrom:
            - secretRef: {name: sketsa-registry-writer}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
