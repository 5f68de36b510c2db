%% An empty node's first boot makes every node rebuild its cache of vhosts. A vhost's process that looks into the cache
%% meanwhile deletes the vhost's message store, so those processes are suspended until the empty nodes run.
Empty = [binary_to_atom(Node) || Node <- maps:get(<<"nodes">>, Args)],
Deadline = erlang:monotonic_time(second) + maps:get(<<"seconds">>, Args),
ForEachVhost = fun(Call) ->
    [catch sys:Call(Process, 1000) || Vhost <- ets:tab2list(rabbit_vhost_sup_sup), Process <- [element(5, Vhost)], is_pid(Process)]
end,
IsOver = fun() ->
    HaveBooted = fun() -> lists:all(fun(Node) -> (catch erpc:call(Node, rabbit, is_running, [], 1000)) =:= true end, Empty) end,
    (catch rabbit_vhost:list_names()) =/= [] andalso (erlang:monotonic_time(second) > Deadline orelse HaveBooted())
end,
Guard = fun Guard() ->
    case IsOver() of
        true -> ForEachVhost(resume);
        false -> timer:sleep(1000), Guard()
    end
end,
%% The releases that have this function ask the store itself before they delete anything.
code:ensure_loaded(rabbit_db_vhost),
IsNeeded = rabbit:is_running() andalso rabbit_feature_flags:is_enabled(khepri_db)
    andalso not erlang:function_exported(rabbit_db_vhost, exists_uncached, 1),
[begin
     Watch = monitor(process, Earlier),
     exit(Earlier, kill),
     receive {'DOWN', Watch, _, _, _} -> ok end
 end || IsNeeded, Earlier <- [whereis(warrener_vhost_guard)], is_pid(Earlier)],
IsNeeded andalso begin
    ForEachVhost(suspend),
    register(warrener_vhost_guard, spawn(Guard))
end
