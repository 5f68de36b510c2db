package dev.warrener.broker;

/**
 * Where a management API is, and how to get in.
 *
 * @param address what to dial; an IP address keeps cluster DNS out of the way
 * @param hostName for the Host header, SNI and the certificate check
 * @param pathPrefix as {@code /prefix}, or ""
 * @param trustedPem with TLS, the certificates to trust; "" for the system's
 */
public record Endpoint(
        String address,
        int port,
        String hostName,
        String pathPrefix,
        boolean tls,
        String trustedPem,
        Credentials credentials) {

    @Override
    public String toString() {
        return address.equals(hostName) ? address + ":" + port : "%s:%d (%s)".formatted(address, port, hostName);
    }
}
