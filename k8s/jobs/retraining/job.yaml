# Each month, goes on from the live release with photos/ and labels.csv of your claim `training`. It publishes the
# result; promoting it is left to a person.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: retraining
spec:
  schedule: "0 22 1 * *"
  timeZone: Asia/Jakarta
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      podReplacementPolicy: Failed
      template:
        metadata:
          labels: {app: retraining, registry: user}
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: sketsa.invalid/sketsa-train:0.1.0
              args: [train, --photos, /data/photos, --labels, /data/labels.csv, --from, live, --out, /data/runs/$(RUN)]
              envFrom:
                - secretRef: {name: sketsa-registry-writer}
              env:
                # Each month has its own folder, in which a new pod resumes.
                - name: RUN
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
                - {name: OMP_NUM_THREADS, value: "4"}
              resources:
                requests: {cpu: "4", memory: 6Gi}
                limits: {memory: 12Gi}
              volumeMounts:
                - {name: data, mountPath: /data}
                - {name: batches, mountPath: /dev/shm}
          volumes:
            - name: data
              persistentVolumeClaim: {claimName: training}
            - name: batches
              emptyDir: {medium: Memory, sizeLimit: 1Gi}
