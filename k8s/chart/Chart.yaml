apiVersion: v2
name: warrener
description: A Kubernetes operator for RabbitMQ clusters and their messaging topology
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [rabbitmq, operator]
