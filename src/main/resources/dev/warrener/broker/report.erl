%% What this node knows of itself and its cluster: the same as the management API would say.
case rabbit:is_running() of
    false ->
        #{running => false, booting => rabbit:is_booting()};
    true ->
        Members = rabbit_nodes:list_members(),
        Critical = try
            [maps:with([<<"name">>, <<"virtual_host">>, <<"type">>], Queue)
             || length(Members) > 1, Queue <- lists:sublist(rabbit_upgrade_preparation:list_with_minimum_quorum_for_cli(), 20)]
        catch
            _:_ -> null
        end,
        Deprecations = try maps:keys(rabbit_deprecated_features:list(all)) catch _:_ -> [] end,
        Partitions = try rabbit_node_monitor:partitions() catch error:undef -> [] end,
        Unmirrored = case {rabbit_misc:version(), Members} of
            {"3." ++ _, [_, _ | _]} ->
                try lists:sublist(rabbit_amqqueue:list_local_mirrored_classic_without_synchronised_mirrors_for_cli(), 20)
                catch _:_ -> null
                end;
            _ ->
                []
        end,
        #{running => true,
          version => list_to_binary(rabbit_misc:version()),
          erlang => list_to_binary(rabbit_misc:otp_release()),
          members => Members,
          runningMembers => rabbit_nodes:list_running(),
          partitioned => Partitions =/= [],
          alarms => [Resource || {{resource_limit, Resource, Node}, _} <- rabbit_alarm:get_alarms(), Node =:= node()],
          critical => Critical,
          unmirrored => Unmirrored,
          queues => rabbit_amqqueue:count(),
          dataId => case rabbit_runtime_parameters:value_global(internal_cluster_id) of not_found -> null; Id -> Id end,
          flags => [#{name => Name,
                      state => rabbit_feature_flags:get_state(Name),
                      stability => rabbit_feature_flags:get_stability(Name)}
                    || Name <- maps:keys(rabbit_feature_flags:list()) -- Deprecations],
          deprecated => try maps:keys(rabbit_deprecated_features:list(used)) catch _:_ -> null end}
end
