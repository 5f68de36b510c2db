# Brokers that speak only TLS. First make the Secret, from a certificate for secure.NAMESPACE.svc and
# *.secure-nodes.NAMESPACE:
#
#   kubectl create secret tls secure-tls --cert=tls.crt --key=tls.key
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: secure
spec:
  image: rabbitmq:4.2.5-management
  tls:
    secretName: secure-tls
    disableNonTLSListeners: true
  rabbitmq:
    additionalConfig: |
      ssl_options.versions.1 = tlsv1.3
      ssl_options.versions.2 = tlsv1.2
