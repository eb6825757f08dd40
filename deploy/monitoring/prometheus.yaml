global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: sketsa-gateway
    static_configs:
      - targets: ["gateway:9600"]
  # Compose's DNS gives every replica of a service, and nothing for one that is not running.
  - job_name: sketsa-stages
    dns_sd_configs:
      - type: A
        port: 8600
        names:
          - text-to-sketch
          - sketch-to-photo
          - color-correction
          - text-to-sketch-gpu
          - sketch-to-photo-gpu
          - text-to-sketch-triton
          - sketch-to-photo-triton
