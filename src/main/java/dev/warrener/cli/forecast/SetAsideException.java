package dev.warrener.cli.forecast;

import dev.warrener.api.Refusal;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.SetAside;

/** An object that a forecast rests on is set aside, so the operator would change nothing. */
final class SetAsideException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient KubeObject object;
    final transient Refusal refusal;

    SetAsideException(KubeObject object) {
        super(object.toString(), null, false, false);
        this.object = object;
        SetAside why = object.setAside().orElseThrow();
        refusal = new Refusal("spec", why.reason(), "nothing is applied while " + why.about(object.ref()));
    }
}
