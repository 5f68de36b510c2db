package dev.warrener.cluster.observe;

import dev.warrener.kube.Json;
import dev.warrener.kube.KubeObject;
import dev.warrener.kube.Ref;
import dev.warrener.kube.apply.Desired;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * A write that the API server may reject for what is in it. It can be tried as a dry run, and the result is remembered.
 */
public sealed interface Proposal {
    Ref target();

    /** Equal for proposals that would get the same answer from the API server. */
    String id();

    record Apply(Desired desired, Optional<KubeObject> live) implements Proposal {
        @Override
        public Ref target() {
            return desired.ref();
        }

        @Override
        public String id() {
            return desired.digest() + live.map(object -> object.meta().uid()).orElse("");
        }
    }

    /** A create, which unlike an apply can never touch an object that exists. */
    record Create(Ref target, ObjectNode object) implements Proposal {
        @Override
        public String id() {
            // A Secret's values are drawn anew for every attempt.
            return Json.digest(object.deepCopy().without("data"));
        }

        @Override
        public String toString() {
            return "Create " + target;
        }
    }

    /** The size is below the present request if a growth that has not finished is taken back. */
    record GrowClaim(KubeObject claim, String size) implements Proposal {
        public ObjectNode patch() {
            ObjectNode patch = Json.object();
            patch.withObject("/spec/resources/requests").put("storage", size);
            return patch;
        }

        @Override
        public Ref target() {
            return claim.ref();
        }

        @Override
        public String id() {
            return claim.meta().uid() + size;
        }
    }
}
