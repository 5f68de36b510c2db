package dev.warrener.api.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warrener.api.Absent;
import dev.warrener.api.Schema.Doc;
import dev.warrener.api.Schema.MaxItems;
import dev.warrener.api.Schema.Required;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code spec.networkPolicy}. */
public record NetworkAccess(
        @Doc(
                "Whether the cluster gets a NetworkPolicy. Only its own pods and Jobs can then reach the clustering ports.")
        @Absent.AsZero
        boolean enabled,

        @Doc(
                "Who may reach the other ports besides the operator, as in a NetworkPolicy's `from`. When absent, anybody.")
        @MaxItems(NetworkAccess.MAX_CLIENTS)
        List<Peer> clients) {

    public static final int MAX_CLIENTS = 100;

    static final NetworkAccess OFF = new NetworkAccess(false, List.of());

    public NetworkAccess {
        clients = Absent.asEmpty(clients);
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Peer(
            @Doc("Namespaces. When absent, the cluster's own.") @Nullable
            LabelSelector namespaceSelector,

            @Doc("Pods in those namespaces. When absent, all.") @Nullable
            LabelSelector podSelector,

            @Doc("Addresses, in place of the selectors.") @Nullable
            IpBlock ipBlock) {}

    public record IpBlock(
            @Doc("A range, such as `192.0.2.0/24`.") @Required
            String cidr,

            @Doc("Ranges within it that are left out.") List<String> except) {

        public IpBlock {
            except = Absent.asEmpty(except);
        }
    }
}
