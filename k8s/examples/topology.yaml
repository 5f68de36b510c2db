# A vhost, a user and a queue on the cluster of three-nodes.yaml. The login is in the Secret packer-user-credentials.
apiVersion: rabbitmq.com/v1beta1
kind: Vhost
metadata:
  name: shop
spec:
  name: shop
  defaultQueueType: quorum
  rabbitmqClusterReference: {name: three-nodes}
---
apiVersion: rabbitmq.com/v1beta1
kind: User
metadata:
  name: packer
spec:
  rabbitmqClusterReference: {name: three-nodes}
---
apiVersion: rabbitmq.com/v1beta1
kind: Permission
metadata:
  name: packer
spec:
  vhost: shop
  userReference: {name: packer}
  permissions: {write: ^orders$, read: ^packing$}
  rabbitmqClusterReference: {name: three-nodes}
---
apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: orders
spec:
  vhost: shop
  name: orders
  type: topic
  durable: true
  rabbitmqClusterReference: {name: three-nodes}
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: packing
spec:
  vhost: shop
  name: packing
  deleteIfEmpty: true # deleting this resource, or the Vhost, waits until the queue is drained
  rabbitmqClusterReference: {name: three-nodes}
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: paid-orders
spec:
  vhost: shop
  source: orders
  destination: packing
  destinationType: queue
  routingKey: order.paid
  rabbitmqClusterReference: {name: three-nodes}
