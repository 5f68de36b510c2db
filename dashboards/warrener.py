"""Prints the Grafana dashboard. Run it through dashboards/generate."""

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, table, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as style
from grafana_foundation_sdk.models import dashboard as model
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

SOURCE = model.DataSourceRef(type_val="prometheus", uid="${datasource}")

JOB = 'job=~"$job"'
CLUSTERS = f'{JOB}, cluster_namespace=~"$namespace"'
CLUSTER = "cluster_namespace, cluster_name"
PROCESS = "{{job}} {{instance}}"
MOST_ROWS = 200


def rate(metric, by="", where=JOB):
    """Summed over processes. A standby counts nothing, so it does no harm."""
    grouping = f" by ({by}) " if by else ""
    return f"sum{grouping}(rate({metric}{{{where}}}[$__rate_interval]))"


def rare(metric, by="", where=JOB):
    """Per minute, and without the lines that lie at zero."""
    return f"60 * {rate(metric, by, where)} > 0"


def quantile(rank, histogram):
    return f"histogram_quantile({rank}, {rate(histogram + '_bucket', 'controller, le')})"


def each_cluster(metric, also_by="", where=CLUSTERS):
    """The maximum, since a cluster is reported twice for a moment when its leader or its shard changes."""
    return f"max by ({', '.join(filter(None, [CLUSTER, also_by]))}) ({metric}{{{where}}})"


def condition(name):
    return each_cluster("warrener_cluster_condition", where=f'{CLUSTERS}, type="{name}"')


def count(series):
    """Zero only while a leader says so. With none, nothing is known."""
    return f"count({series}) or 0 * max(warrener_leader{{{JOB}}} == 1)"


def panel(builder, title, description, width, height):
    return builder.title(title).description(description).datasource(SOURCE).span(width).height(height)


def query(expression, position=0):
    return prometheus.Dataquery().datasource(SOURCE).ref_id(chr(ord("A") + position)).expr(expression)


def figure(title, description, expression, colour_above_zero=None):
    steps = [model.Threshold(color="green" if colour_above_zero else "text")]
    if colour_above_zero:
        steps.append(model.Threshold(value=1, color=colour_above_zero))
    return (
        panel(stat.Panel(), title, description, 4, 4)
        .with_target(query(expression).instant())
        .reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))
        .graph_mode(style.BigValueGraphMode.NONE)
        .thresholds(dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps(steps))
        .decimals(0)
    )


def graph(title, description, unit, lines, width=12):
    """`lines` maps each legend to its expression."""
    legend = common.VizLegendOptions().show_legend(True).display_mode(style.LegendDisplayMode.LIST)
    tooltip = common.VizTooltipOptions().mode(style.TooltipDisplayMode.MULTI).sort(style.SortOrder.DESCENDING)
    targets = [
        query(expression, position).legend_format(name).range()
        for position, (name, expression) in enumerate(lines.items())
    ]
    return (
        panel(timeseries.Panel(), title, description, width, 8)
        .targets(targets)
        .unit(unit)
        .min(0)
        .fill_opacity(10)
        .legend(legend.placement(style.LegendPlacement.BOTTOM))
        .tooltip(tooltip)
    )


def listing(title, description, expression, value=None):
    """A row for each cluster, as of the end of the time range. `value` heads the column of numbers."""
    names = {"cluster_namespace": "Namespace", "cluster_name": "Cluster", "reason": "Reason", "state": "State"}
    columns = {
        "excludeByName": {"Time": True, "Value": value is None},
        "indexByName": {label: place for place, label in enumerate([*names, "Value"])},
        "renameByName": {**names, "Value": value or ""},
    }
    return (
        panel(table.Panel(), title, f"{description} At most {MOST_ROWS} are shown.", 12, 7)
        .with_target(query(f"topk({MOST_ROWS}, {expression})").instant().format(PromQueryFormat.TABLE))
        .with_transformation(model.DataTransformerConfig(id_val="organize", options=columns))
        .filterable(True)
        .no_value("None")
    )


def variable(name, label, description, values):
    return (
        dashboard.QueryVariable(name)
        .label(label)
        .description(description)
        .datasource(SOURCE)
        .query(values)
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .current(model.VariableOption(text="All", value="$__all"))
    )


VARIABLES = [
    dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"),
    # All must spell the jobs out: a wildcard would take in every other JVM's metrics.
    variable("job", "Job", "The operator, or its shards.", "label_values(warrener_leader, job)"),
    variable(
        "namespace",
        "Namespace",
        "The namespace of the RabbitmqClusters. It narrows only the figures about clusters.",
        f"label_values(warrener_cluster_reconciles_total{{{JOB}}}, cluster_namespace)",
    ).all_value(".*"),
]

FIGHTS = each_cluster("warrener_cluster_fights")

CLUSTERS_NOW = [
    figure("Clusters", "The RabbitmqClusters that a leader serves.", count(condition("Ready"))),
    figure("Not ready", "Something is refused or awaited.", count(f"{condition('Ready')} == 0"), "yellow"),
    figure(
        "Stalled",
        "Something is refused or has failed, and needs a person.",
        count(f"{condition('Stalled')} == 1"),
        "red",
    ),
    figure("Restart pending", "Some pods are outdated.", count(f"{condition('RestartPending')} == 1"), "yellow"),
    figure("In a fight", "Another writer keeps changing an object of the cluster.", count(FIGHTS), "orange"),
    figure(
        "Jobs with no leader",
        "Of the jobs that were seen in the time range. Their clusters are in no other figure.",
        f"count(group by (job) (present_over_time(warrener_leader{{{JOB}}}[$__range]))"
        f" unless on (job) warrener_leader{{{JOB}}} == 1)"
        f" or 0 * max(warrener_leader{{{JOB}}})",
        "red",
    ),
]

# Chosen once for the whole range. A plain topk would draw a line for each cluster that was ever among the ten.
NOISIEST = f"topk(10, sum by ({CLUSTER}) (increase(warrener_cluster_reconciles_total{{{CLUSTERS}}}[$__range] @ end())))"

CLUSTERS_IN_DETAIL = [
    graph(
        "Noisiest clusters",
        "Reconciles of the ten clusters with the most in the time range. One cluster gets at most about 60 a minute.",
        "opm",
        {
            "{{cluster_namespace}}/{{cluster_name}}": (
                f"60 * {rate('warrener_cluster_reconciles_total', CLUSTER, CLUSTERS)} and {NOISIEST}"
            )
        },
    ),
    graph(
        "Clusters that are held up",
        "How many clusters have a refusal, a pending restart or a fight.",
        "short",
        {
            "refused: {{reason}}": f"count by (reason) ({each_cluster('warrener_cluster_refusals', 'reason')})",
            "restart: {{state}}": f"count by (state) ({each_cluster('warrener_cluster_outdated_pods', 'state')})",
            "fight": count(FIGHTS),
        },
    ),
    listing(
        "Refusals",
        "Fields that keep their last good value. The cluster's status.refusals names them.",
        each_cluster("warrener_cluster_refusals", "reason"),
        "Fields",
    ),
    listing(
        "Pending restarts",
        "A restart that is due should make progress. One that is paused, awaiting_turn or delegated is held by a setting.",
        each_cluster("warrener_cluster_outdated_pods", "state"),
        "Pods",
    ),
    listing(
        "Fights",
        "Objects that another writer keeps changing. The cluster's NoWarnings condition names the field and the writer.",
        FIGHTS,
        "Objects",
    ),
    listing("Clusters that are not ready", "The Ready condition says why.", f"1 - {condition('Ready')} > 0"),
]

PIPELINE = [
    graph(
        "Reconciles by result",
        "At rest, the only reconciles are those that poll brokers and sweep them for drift.",
        "ops",
        {"{{controller}}: {{result}}": rate("warrener_reconciles_total", "controller, result")},
    ),
    graph(
        "Reconciles by trigger",
        "The kinds whose changes started reconciles. One reconcile can have several.",
        "ops",
        {"{{controller}}: {{kind}}": rate("warrener_reconcile_triggers_total", "controller, kind")},
    ),
    graph(
        "Events received, filtered and coalesced",
        "Filtered events changed nothing that a plan depends on. Coalesced events joined a reconcile that was already due.",
        "ops",
        {name: rate(f"warrener_events_{name}_total") for name in ["received", "filtered", "coalesced"]},
    ),
    graph(
        "Writes sent and suppressed",
        "Writes to Kubernetes. At rest none is sent. A suppressed write found the object as it should be.",
        "ops",
        {
            "sent: {{kind}}": rate("warrener_writes_sent_total", "kind"),
            "suppressed": rate("warrener_writes_suppressed_total"),
        },
    ),
    graph(
        "Queue depth",
        "Keys that wait for a reconcile, those in back-off included, and reconciles under way.",
        "short",
        {
            "{{controller}}: waiting": f"sum by (controller) (warrener_queue_depth{{{JOB}}})",
            "{{controller}}: running": f"sum by (controller) (warrener_reconciles_running{{{JOB}}})",
        },
        width=8,
    ),
    graph(
        "Queue latency",
        "From a key's first event to its reconcile, with debouncing, pacing and back-off.",
        "s",
        {
            "{{controller}}: median": quantile(0.5, "warrener_queue_wait_seconds"),
            "{{controller}}: 99th percentile": quantile(0.99, "warrener_queue_wait_seconds"),
        },
        width=8,
    ),
    graph(
        "Reconcile duration",
        "A reconcile over a cluster never waits for a broker. Those of the other controllers do.",
        "s",
        {
            "{{controller}}: median": quantile(0.5, "warrener_reconcile_duration_seconds"),
            "{{controller}}: 99th percentile": quantile(0.99, "warrener_reconcile_duration_seconds"),
        },
        width=8,
    ),
]

REPAIRS_AND_ERRORS = [
    graph(
        "Drift repairs",
        "Objects that somebody changed or deleted, and that were put back as declared.",
        "opm",
        {
            "in Kubernetes: {{kind}}": rare("warrener_repairs_total", "kind"),
            "in a broker: {{kind}}": rare("warrener_topology_drift_repairs_total", "kind"),
        },
        width=8,
    ).no_value("None"),
    graph(
        "Pod restarts",
        "Outdated pods that the operator deleted. The cluster's events give the reason.",
        "opm",
        {"{{job}}": f"60 * {rate('warrener_pod_restarts_total', 'job')}"},
        width=8,
    ),
    graph(
        "Topology calls to brokers",
        "With no drift and no edit there are only reads.",
        "ops",
        {
            "{{type}}": rate("warrener_topology_broker_requests_total", "type"),
            "sweeps": rate("warrener_topology_sweeps_total"),
        },
        width=8,
    ),
    graph(
        "Broker errors",
        "Failed calls to the management API. A broker that is starting gives no answer for a while.",
        "opm",
        {"{{cause}}": rare("warrener_broker_errors_total", "cause")},
    ).no_value("None"),
    graph(
        "Kubernetes API errors",
        "Failed requests and watches by HTTP status; 0 is no answer. Some 409s and 410s are normal.",
        "opm",
        {"{{code}}": rare("warrener_api_errors_total", "code")},
    ).no_value("None"),
]

HEAP = f'{JOB}, area="heap"'

PROCESSES = [
    graph(
        "Leadership",
        "1 for the process that acts, and 0 for a standby. Each job should have one leader.",
        "short",
        {PROCESS: f"max by (job, instance) (warrener_leader{{{JOB}}})"},
    )
    .decimals(0)
    .line_interpolation(style.LineInterpolation.STEP_AFTER),
    graph(
        "Uptime",
        "A process ends when it loses the Lease or runs out of memory.",
        "s",
        {PROCESS: f"max by (job, instance) (process_uptime_seconds{{{JOB}}})"},
    ),
    graph(
        "JVM memory",
        "A standby fills its caches too.",
        "bytes",
        {
            f"heap: {PROCESS}": f"sum by (job, instance) (jvm_memory_used_bytes{{{HEAP}}})",
            f"other: {PROCESS}": f'sum by (job, instance) (jvm_memory_used_bytes{{{JOB}, area="nonheap"}})',
            "heap limit: {{job}}": f"max by (job) (sum by (job, instance) (jvm_memory_max_bytes{{{HEAP}}} > 0))",
        },
        width=8,
    ),
    graph(
        "CPU",
        "As a share of one core. Nearly all work is on one thread, so near 100% it is time for another shard.",
        "percentunit",
        {PROCESS: f"{rate('process_cpu_time_ns_total', 'job, instance')} / 1e9"},
        width=8,
    ),
    graph(
        "JVM garbage collection",
        "The share of time spent in pauses. If it stays high, raise the memory limit.",
        "percentunit",
        {PROCESS: rate("jvm_gc_pause_seconds_sum", "job, instance")},
        width=8,
    ),
]

SERIES = "{{cluster_namespace}}/{{cluster_name}} {{schedule}}"


def each_schedule(metric):
    return each_cluster(f"warrener_backup_{metric}", "schedule")


BACKUPS = [
    listing(
        "Last backup has failed",
        "The RabbitmqBackup's Stalled condition names the cause.",
        f"{each_schedule('last_failed')} == 1",
    ),
    listing(
        "Backups that are due",
        "How long each schedule has owed a proved backup, which includes one that is under way.",
        f"{each_schedule('overdue_seconds')} > 0",
        "Seconds",
    ),
    graph(
        "Age of the last proved backup",
        "What has changed in that time would be lost in a restore.",
        "s",
        {SERIES: f"time() - {each_schedule('last_success_timestamp_seconds')}"},
        width=8,
    ),
    graph(
        "Size of the last proved backup",
        "As it would be restored. The repository takes less.",
        "bytes",
        {SERIES: each_schedule("size_bytes")},
        width=8,
    ),
    graph(
        "Stop for the last proved backup",
        "How long the cluster served no client. A backup of definitions stops nothing.",
        "s",
        {SERIES: each_schedule("stopped_seconds")},
        width=8,
    ),
]

ROWS = {
    "Clusters now": CLUSTERS_NOW,
    "Pipeline": PIPELINE,
    "Clusters in detail": CLUSTERS_IN_DETAIL,
    "Backups": BACKUPS,
    "Repairs and errors": REPAIRS_AND_ERRORS,
    "Processes": PROCESSES,
}


def build():
    board = (
        dashboard.Dashboard("Warrener")
        .uid("warrener")
        .description("What the RabbitMQ operator does, and what it waits for.")
        .tags(["rabbitmq", "operator"])
        .refresh("1m")
        .time("now-1h", "now")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .variables(VARIABLES)
    )
    for title, panels in ROWS.items():
        board.with_row(dashboard.Row(title))
        for member in panels:
            board.with_panel(member)
    built = board.build()
    for number, member in enumerate(built.panels, start=1):
        member.id_val = number
    return built


if __name__ == "__main__":
    print(JSONEncoder(indent=2).encode(build()))
