# A policy cannot name a host. Narrow this to your store's addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: registry
spec:
  podSelector:
    matchLabels: {registry: user}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 443}]
