package dev.warrener.kube;

/** Lets the tests of other packages see an object as a cache that is short of memory would keep it. */
public final class SetAsideObjects {
    private SetAsideObjects() {}

    public static KubeObject of(KubeObject whole) {
        return whole.setAside(SetAside.OVER_SHARE);
    }
}
