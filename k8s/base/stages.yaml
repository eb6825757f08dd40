# patches/service.yaml adds the image, the settings and the probes. KEDA sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: text-to-sketch
spec:
  selector:
    matchLabels: {app: text-to-sketch}
  template:
    metadata:
      labels: {app: text-to-sketch, role: stage}
      annotations:
        prometheus.io/port: "8600"
    spec:
      containers:
        - name: main
          args: [serve, text-to-sketch]
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1536Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: text-to-sketch
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: text-to-sketch}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sketch-to-photo
spec:
  selector:
    matchLabels: {app: sketch-to-photo}
  template:
    metadata:
      labels: {app: sketch-to-photo, role: stage}
      annotations:
        prometheus.io/port: "8600"
    spec:
      containers:
        - name: main
          args: [serve, sketch-to-photo]
          resources:
            requests: {cpu: "1", memory: 384Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sketch-to-photo
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: sketch-to-photo}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: color-correction
spec:
  selector:
    matchLabels: {app: color-correction}
  template:
    metadata:
      labels: {app: color-correction, role: stage}
      annotations:
        prometheus.io/port: "8600"
    spec:
      containers:
        - name: main
          args: [serve, color-correction]
          resources:
            requests: {cpu: "500m", memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: color-correction
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: color-correction}
