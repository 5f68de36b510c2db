%% Writes the definitions, and what a restore must know of this broker.
Run("ExportFailed", fun() ->
    %% A backup of a cluster that has come back empty would become the latest, and would have the good ones pruned.
    {ok, Known} = erpc:call(Job, file, read_file, ["/work/data-id"]),
    Present = io_lib:format("~ts", [rabbit_runtime_parameters:value_global(internal_cluster_id)]),
    Known =:= <<>> orelse Known =:= unicode:characters_to_binary(string:replace(Present, " ", "_", all)) orelse
        Fail("DataLost", "The broker does not have the data that the cluster last had. Restore it, or accept the loss", []),
    Write("/backup/definitions.json", rabbit_json:encode(Export())),
    Plugins = rabbit_plugins:read_enabled(rabbit_plugins:enabled_plugins_file()),
    Write("/backup/plugins", lists:join(" ", [atom_to_list(Plugin) || Plugin <- Plugins])),
    Deprecations = maps:keys(rabbit_deprecated_features:list(all)),
    Disabled = [Flag || Flag <- maps:keys(rabbit_feature_flags:list(disabled)) -- Deprecations,
                        rabbit_feature_flags:get_stability(Flag) =:= stable],
    Write("/backup/broker.json", rabbit_json:encode(#{
        version => list_to_binary(rabbit_misc:version()),
        disabledFlags => Disabled,
        khepri => rabbit_feature_flags:is_enabled(khepri_db),
        deprecatedFeatures => maps:keys(rabbit_deprecated_features:list(used))}))
end).
