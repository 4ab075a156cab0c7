package dev.atoll.tests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** A link to a server, on a loopback port of its own, that counts bytes and can be delayed, stalled or cut. */
public final class Relay implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int CHUNKS_IN_FLIGHT = 64;

    private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final LongAdder bytes = new LongAdder();
    private final LongAdder requests = new LongAdder();
    private final String host;
    private final int port;
    private volatile long delayNanos;
    private volatile boolean cut;
    private volatile boolean stalled;

    /** An empty chunk ends the stream. */
    private record Chunk(ByteBuffer data, long due) {}

    /** Starts relaying to a server's {@code host:port}. */
    public Relay(String target) throws IOException {
        int colon = target.lastIndexOf(':');
        host = target.substring(0, colon);
        port = Integer.parseInt(target.substring(colon + 1));
        start(this::accept);
    }

    public String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** TCP payload so far, in both directions. */
    public long bytes() {
        return bytes.sum();
    }

    /** How often a client has begun to send after hearing from the server: its round trips. */
    public long roundTrips() {
        return requests.sum();
    }

    /** Adds this much to each round trip, half in each direction, without limiting throughput. */
    public void delay(Duration roundTrip) {
        delayNanos = roundTrip.toNanos() / 2;
    }

    /** Closes all connections, and new ones at once, as if the server had died. */
    public void cut() {
        cut = true;
        sockets.forEach(this::disconnect);
    }

    /** Keeps connections open but delivers nothing, as a partitioned network does. */
    public void stall() {
        stalled = true;
    }

    /** Ends a cut or a stall. */
    public void restore() {
        cut = false;
        stalled = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException e) {
                return; // the listener was closed
            }
        }
    }

    private void connect(Socket client) {
        sockets.add(client);
        try {
            Socket server = new Socket(host, port);
            sockets.add(server);
            if (cut) {
                disconnect(client);
                disconnect(server);
                return;
            }
            AtomicBoolean answered = new AtomicBoolean(true);
            pump(client, server, () -> requests.add(answered.getAndSet(false) ? 1 : 0));
            pump(server, client, () -> answered.set(true));
        } catch (IOException e) {
            disconnect(client);
        }
    }

    private void pump(Socket from, Socket to, Runnable onData) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Chunk> queue = new LinkedBlockingQueue<>(CHUNKS_IN_FLIGHT);
        start(() -> receive(from, queue, onData));
        start(() -> deliver(queue, from, to));
    }

    private void receive(Socket from, BlockingQueue<Chunk> queue, Runnable onData) {
        byte[] buffer = new byte[CHUNK_BYTES];
        try {
            for (int length = read(from, buffer); ; length = read(from, buffer)) {
                if (length > 0) {
                    bytes.add(length);
                    onData.run();
                }
                queue.put(new Chunk(ByteBuffer.wrap(Arrays.copyOf(buffer, length)), System.nanoTime() + delayNanos));
                if (length == 0) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The number of bytes read; 0 once the connection has ended, in whatever way. */
    private static int read(Socket from, byte[] buffer) {
        try {
            return Math.max(0, from.getInputStream().read(buffer));
        } catch (IOException e) {
            return 0;
        }
    }

    private void deliver(BlockingQueue<Chunk> queue, Socket from, Socket to) {
        try {
            for (Chunk chunk = queue.take(); ; chunk = queue.take()) {
                while (!cut && (stalled || System.nanoTime() < chunk.due())) {
                    LockSupport.parkNanos(stalled ? 5_000_000 : chunk.due() - System.nanoTime());
                }
                if (!chunk.data().hasRemaining()) {
                    return;
                }
                to.getOutputStream().write(chunk.data().array());
            }
        } catch (IOException | InterruptedException e) {
            queue.clear(); // lets the receiver reach the end of its stream
        } finally {
            disconnect(from);
            disconnect(to);
        }
    }

    private void disconnect(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void start(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
