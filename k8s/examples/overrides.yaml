# What no field covers is merged into the generated StatefulSet and Service. Containers are matched by name, so only
# the additions are written.
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: tailored
spec:
  image: rabbitmq:4.2.5-management
  override:
    service:
      spec:
        sessionAffinity: ClientIP
    statefulSet:
      spec:
        template:
          metadata:
            labels:
              example.com/cost-centre: logistics
          spec:
            nodeSelector:
              kubernetes.io/os: linux
            containers:
              - name: rabbitmq
                env:
                  - {name: TZ, value: Europe/Lisbon}
                volumeMounts:
                  - {name: exports, mountPath: /exports}
            volumes:
              - name: exports
                emptyDir: {sizeLimit: 1Gi}
