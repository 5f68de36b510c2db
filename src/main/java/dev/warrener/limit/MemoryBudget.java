package dev.warrener.limit;

/**
 * The one budget for memory whose amount others decide. A namespace may use all that the rest leave. When the room for
 * objects or for work is spent, the namespace that holds most of that sort gives way.
 *
 * <p>Cached objects may take four fifths of it. Work, such as an answer that is being read, has the rest and whatever
 * they leave. So work never displaces an object, and a full cache never stops all work.
 *
 * <p>Not thread-safe: use it on the event loop only.
 */
public final class MemoryBudget {
    private final long limit;
    private final long objectLimit;
    private final Pool objects = new Pool();
    private final Pool work = new Pool();
    private boolean enforcing;

    public MemoryBudget(long limit) {
        this.limit = limit;
        objectLimit = limit / 5 * 4;
    }

    /** The rest of the heap is for the process itself, and for what lives no longer than one tick of the event loop. */
    public static MemoryBudget ofHeap() {
        return new MemoryBudget(Runtime.getRuntime().maxMemory() / 8 * 5);
    }

    /** An empty reservation for a cached object. */
    public Reservation forObject(String namespace, Runnable onRevoked) {
        return new Reservation(this, objects, namespace, onRevoked);
    }

    /**
     * Charges for what is kept beside a namespace's objects and goes only with them, or gives that back if it is negative.
     * It revokes nothing before the next object comes, so a cache's listener may call it.
     */
    public void addOverhead(String namespace, long bytes) {
        objects.add(namespace, bytes);
    }

    /** An empty reservation for something that can be tried, read or worked out again. */
    public Reservation forWork(String namespace, Runnable onRevoked) {
        return new Reservation(this, work, namespace, onRevoked);
    }

    /** Whether a namespace that has had to give up objects could now keep clearly more of them. */
    public boolean hasRoomFor(String namespace) {
        return objects.bytes() < objectLimit / 5 * 4
                || objects.bytesOf(namespace) < objects.mostOfOneNamespace() / 3 * 2;
    }

    public long limit() {
        return limit;
    }

    public long objectBytes() {
        return objects.bytes();
    }

    public long workBytes() {
        return work.bytes();
    }

    void enforce() {
        if (enforcing) {
            return;
        }
        enforcing = true;
        try {
            // A little more than is needed, so that the reservations are not sorted again for each new one.
            if (objects.bytes() > objectLimit) {
                objects.shrinkTo(objectLimit - objectLimit / 20);
            }
            long workLimit = limit - objects.bytes();
            if (work.bytes() > workLimit) {
                work.shrinkTo(workLimit - workLimit / 20);
            }
        } finally {
            enforcing = false;
        }
    }
}
