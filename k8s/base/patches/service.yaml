# What the gateway and the three stages share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
    spec:
      # The gateway needs 5 seconds to leave the ingress, and up to 20 for its open calls.
      terminationGracePeriodSeconds: 35
      containers:
        - name: main
          image: sketsa.invalid/sketsa:0.1.0
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: sketsa-redis, key: password}
            - name: SKETSA_REDIS_URL
              value: $(REDIS_SCHEME)://:$(REDIS_PASSWORD)@$(REDIS_ADDRESS)
          ports:
            - {name: http, containerPort: 8600}
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 1
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          # It does not fail while Redis, the database or Triton is away: a restart would not bring them back.
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
