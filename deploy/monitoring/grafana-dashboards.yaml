apiVersion: 1
providers:
  - {name: Sketsa, type: file, options: {path: /etc/grafana/dashboards}}
