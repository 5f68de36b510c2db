# Three brokers, sized for a laptop. `scripts/dev up` applies this.
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: three-nodes
spec:
  replicas: 3
  image: rabbitmq:4.2.5-management
  # The default asks for 1 CPU and 2Gi a broker, which leaves pods Pending on a small machine.
  resources:
    requests:
      cpu: 100m
      memory: 600Mi
    limits:
      memory: 600Mi
  # A broker blocks publishers while less than 2GB of its volume is free.
  persistence:
    storage: 5Gi
  # The default of 30 outwaits DNS servers that remember, for that long, that a new pod had no name.
  # A local cluster is not worth the wait; keep the default in production.
  delayStartSeconds: 0
  # Pinned, so that scripts/dev can publish them on the host.
  service:
    type: NodePort
    nodePorts:
      amqp: 30672
      management: 31672
