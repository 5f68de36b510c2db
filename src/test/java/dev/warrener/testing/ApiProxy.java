package dev.warrener.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.net.SocketFactory;

/** The way to the API server, on loopback, for tests that break it. */
public final class ApiProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final URI server = URI.create(TestCluster.admin().getConfiguration().getMasterUrl());
    private final String scheme;
    private volatile int era;
    private volatile boolean silent;

    private ApiProxy(String scheme, SocketFactory toServer, UnaryOperator<String> rewrite) throws IOException {
        this.scheme = scheme;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                int born = era;
                if (!silent) {
                    Socket upstream = toServer.createSocket(server.getHost(), server.getPort());
                    sockets.add(upstream);
                    inBackground(() -> pump(client, upstream, born, rewrite));
                    inBackground(() -> pump(upstream, client, born, UnaryOperator.identity()));
                }
            }
        });
    }

    /** Passes TLS through untouched. */
    public static ApiProxy open() throws IOException {
        return new ApiProxy("https", SocketFactory.getDefault(), UnaryOperator.identity());
    }

    /** Takes plain HTTP, and replaces a piece of each request by another of the same length. */
    public static ApiProxy replacing(String text, String by) throws Exception {
        Config admin = TestCluster.admin().getConfiguration();
        SocketFactory tls =
                SSLUtils.sslContext(null, SSLUtils.trustManagers(admin)).getSocketFactory();
        return new ApiProxy("http", tls, request -> request.replace(text, by));
    }

    public String url() {
        return scheme + "://127.0.0.1:" + listener.getLocalPort();
    }

    /** Drops all traffic and closes nothing, as a firewall that has forgotten its connections does. */
    public synchronized void silence() {
        silent = true;
        era++;
    }

    /** New connections work again. The silenced ones stay dead. */
    public void restore() {
        silent = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void pump(Socket from, Socket to, int born, UnaryOperator<String> rewrite) throws IOException {
        byte[] buffer = new byte[16_384];
        for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
            if (born == era) {
                to.getOutputStream()
                        .write(rewrite.apply(new String(buffer, 0, length, ISO_8859_1))
                                .getBytes(ISO_8859_1));
            }
        }
        if (born == era) {
            to.close();
        }
    }

    private interface Transfer {
        void run() throws IOException;
    }

    private static void inBackground(Transfer transfer) {
        Thread thread = new Thread(() -> {
            try {
                transfer.run();
            } catch (IOException closed) {
                // A closed socket is how each of these threads ends.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
