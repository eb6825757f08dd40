# A policy cannot name a host. Narrow these private ranges to your servers' addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: managed-redis
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [gateway, text-to-sketch, sketch-to-photo, color-correction]}
  policyTypes: [Egress]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8}}, {ipBlock: {cidr: 172.16.0.0/12}}, {ipBlock: {cidr: 192.168.0.0/16}}]
      ports: [{port: 6379, endPort: 6380}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: managed-postgres
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [gateway, records]}
  policyTypes: [Egress]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8}}, {ipBlock: {cidr: 172.16.0.0/12}}, {ipBlock: {cidr: 192.168.0.0/16}}]
      ports: [{port: 5432}]
