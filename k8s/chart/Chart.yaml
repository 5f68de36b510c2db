apiVersion: v2
name: warrener
description: A Kubernetes operator for RabbitMQ clusters and their messaging topology
type: application
version: 0.1.0
appVersion: 0.1.0
# The admission policies, which confine two of the operator's rights, need 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [rabbitmq, operator]
