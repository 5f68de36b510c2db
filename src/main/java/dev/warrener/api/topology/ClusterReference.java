package dev.warrener.api.topology;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.Rule;
import org.jspecify.annotations.Nullable;

/** {@code spec.rabbitmqClusterReference}. */
@Rule(
        rule =
                "(has(self.name) && self.name != '') != (has(self.connectionSecret) && self.connectionSecret.name != '')",
        message = "give exactly one of name and connectionSecret")
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClusterReference(
        @Doc("The name of a RabbitmqCluster.") @Nullable String name,

        @Doc("The namespace of the cluster or the Secret; when absent, this resource's. One in another namespace must"
                + " list this one in its annotation `rabbitmq.com/topology-allowed-namespaces`.")
        @Nullable
        String namespace,

        @Doc("For any other broker: a Secret with the management API's `uri`, a `username` and a `password`, and"
                + " optionally `ca.crt`, `tls.crt` and `tls.key`.")
        @Nullable
        LocalName connectionSecret) {
    public ClusterReference {
        name = Absent.ifEmpty(name);
        namespace = Absent.ifEmpty(namespace);
        connectionSecret = LocalName.ifNamed(connectionSecret);
    }
}
