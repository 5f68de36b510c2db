%% Puts a node back in service that was closed for a rejoin or a removal, whether or not it has been stopped since.
#{<<"whoeverClosed">> := WhoeverClosed, <<"sizeHint">> := Hint} = Args,

%% A node reads the hint only as it boots, and would fail its startup probe while waiting for members that are not coming.
Formation = application:get_env(rabbit, cluster_formation, []),
is_integer(Hint) andalso proplists:get_value(target_cluster_size_hint, Formation, 0) > Hint andalso
    application:set_env(rabbit, cluster_formation,
                        lists:keystore(target_cluster_size_hint, 1, Formation, {target_cluster_size_hint, Hint})),

(persistent_term:get(warrener_closed, false) orelse WhoeverClosed) andalso not rabbit:is_booting() andalso begin
    case rabbit:is_running() of
        false ->
            ok = rabbit:start();
        true ->
            case rabbit_maintenance:is_being_drained_local_read(node()) of
                true -> ok = rabbit_maintenance:revive();
                false -> rabbit_maintenance:resume_all_client_listeners()
            end
    end,
    persistent_term:erase(warrener_closed)
end
