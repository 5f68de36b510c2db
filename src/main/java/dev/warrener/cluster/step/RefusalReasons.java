package dev.warrener.cluster.step;

import java.util.Set;

/** The reasons of refusals. Where the upstream operator has a word for a case, it is that word. */
public final class RefusalReasons {
    public static final String INVALID_VALUE = "InvalidValue";
    public static final String INVALID_CONFIGURATION = "InvalidConfiguration";
    public static final String INVALID_NAME = "InvalidName";
    public static final String TLS = "TLSError";
    public static final String STORAGE = "FailedReconcilePVC";
    public static final String UPGRADE = "UpgradeBlocked";
    public static final String CHECKING_UPGRADE = "CheckingUpgrade";
    public static final String IMMUTABLE = "ImmutableField";
    public static final String PRIVILEGED = "PrivilegedOverride";
    public static final String CREDENTIALS = "CredentialsMissing";
    public static final String REJECTED = "RejectedByAPIServer";
    public static final String DEPENDS_ON_REFUSED = "DependsOnRefusedField";
    public static final String NAME_TAKEN = "NameTaken";
    public static final String AWAITING_APPROVAL = "AwaitingApproval";
    public static final String PLUGINS = "FailedCLICommand";
    public static final String CHECKING_PLUGINS = "CheckingPlugins";

    public static final String RIGHTS = "MissingRights";

    /** A field with one of these is held only until the brokers have answered. */
    public static final Set<String> WHILE_CHECKING = Set.of(CHECKING_UPGRADE, CHECKING_PLUGINS);
}
