# A starting point for production: it needs three nodes with 4 CPUs and 8Gi to spare. Measure your own load.
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: production
spec:
  replicas: 3
  image: rabbitmq:4.2.5-management
  # Requests equal to the limits make the pods the last to be evicted.
  resources:
    requests: {cpu: 4, memory: 8Gi}
    limits: {cpu: 4, memory: 8Gi}
  # A volume can grow later, if its class allows, but never shrink.
  persistence:
    storage: 100Gi
  # Zones are spread by default. This also keeps two brokers off one node.
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: production
  rabbitmq:
    additionalConfig: |
      default_queue_type = quorum
      # Publishers are blocked while there is still room to write all of the memory to disk.
      disk_free_limit.absolute = 8GB
