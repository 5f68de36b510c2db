package dev.warrener.limit;

import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.subjects.SingleSubject;
import java.util.function.Function;

/** The memory of one piece of work. If the budget revokes it, the work is cancelled with a {@link TooLargeException}. */
public record Allowance(Reservation reservation) {
    /** The memory is released when the work ends in any way. */
    public static <T> Single<T> during(MemoryBudget budget, String namespace, Function<Allowance, Single<T>> work) {
        return Single.defer(() -> {
            SingleSubject<T> revoked = SingleSubject.create();
            Reservation reservation =
                    budget.forWork(namespace, () -> revoked.onError(TooLargeException.overShareOf(namespace)));
            return Single.using(
                    () -> new Allowance(reservation),
                    allowance -> revoked.ambWith(work.apply(allowance)),
                    allowance -> reservation.release());
        });
    }

    public void resize(long bytes) {
        reservation.resize(bytes);
    }

    public void add(long bytes) {
        resize(bytes() + bytes);
    }

    public long bytes() {
        return reservation.bytes();
    }
}
