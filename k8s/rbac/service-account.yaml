apiVersion: v1
kind: ServiceAccount
metadata:
  name: warrener
