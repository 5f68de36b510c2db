package dev.warrener.cluster.step;

/** The reasons of conditions and events that are written in one place and compared in another. Users see them too. */
public final class StatusReasons {
    public static final String ROLLING_RESTART = "RollingRestart";
    public static final String RESTART_HELD = "RestartHeld";
    public static final String ROLLOUT_PAUSED = "RolloutPaused";
    public static final String SCALING_DOWN = "ScalingDown";
    public static final String SCALE_DOWN_BLOCKED = "ScaleDownBlocked";
    public static final String SCALED_TO_ZERO = "ScaledToZero";
    public static final String NODE_NOT_JOINED = "NodeNotJoined";
    public static final String PLACING_MEMBERS = "PlacingMembers";
    public static final String ROTATING_CREDENTIALS = "RotatingCredentials";
    public static final String MOVING_VOLUMES = "MovingVolumes";
    public static final String RESTORING = "Restoring";
    public static final String STOPPED_FOR_BACKUP = "StoppedForBackup";
    public static final String DATA_LOST = "DataLost";
    public static final String PAUSED = "Paused";
    public static final String ERROR = "Error";
    public static final String RETRYING = "Retrying";
    public static final String UPSTREAM_RUNNING = "UpstreamRunning";

    private StatusReasons() {}
}
