%% Stops RabbitMQ on every node for a backup, and leaves the Erlang runtimes running. On each node a process starts
%% RabbitMQ again when the marker file is deleted or the time is up, so no cluster stays stopped for want of an operator.
#{<<"id">> := Id, <<"marker">> := Marker, <<"seconds">> := Seconds, <<"nodes">> := Count} = Args,
Now = fun() -> erlang:monotonic_time(millisecond) end,

Hold = fun(Nodes) ->
    %% Otherwise its output would go to rabbitmqctl, which is about to end.
    group_leader(whereis(user), self()),
    register(warrener_backup, self()),
    Began = Now(),
    IsOver = fun() -> Now() > Began + Seconds * 1000 orelse not filelib:is_file(Marker) end,
    Await = fun Await(Done) -> Done() orelse (timer:sleep(100) =:= ok andalso Await(Done)) end,
    AllStopped = fun() -> lists:usort(erpc:multicall(Nodes, persistent_term, get, [warrener_backup, none], 5000)) =:= [{ok, {Id, stopped}}] end,
    persistent_term:put(warrener_backup, {Id, stopping}),
    file:write_file(Marker, [Id, " stopping"]) =:= ok andalso begin
        {_, Stopping} = spawn_monitor(fun rabbit:stop/0),
        %% A node that neither stops nor starts is ended, and the kubelet starts it again.
        receive {'DOWN', Stopping, process, _, normal} -> ok after (Seconds + 30) * 1000 -> halt(1) end,
        persistent_term:put(warrener_backup, {Id, stopped}),
        Await(fun() -> IsOver() orelse AllStopped() end),
        IsOver() orelse file:write_file(Marker, [Id, " stopped"]),
        Await(IsOver),
        persistent_term:put(warrener_backup, {Id, starting}),
        file:delete(Marker),
        (catch rabbit:start()) =:= ok orelse halt(1)
    end,
    persistent_term:put(warrener_backup, {Id, Now() - Began})
end,

case persistent_term:get(warrener_backup, none) of
    {Id, _} ->
        true;
    _ ->
        Running = rabbit_nodes:list_running(),
        length(Running) =:= Count andalso length(rabbit_nodes:list_members()) =:= Count
            andalso is_list([spawn(Node, fun() -> Hold(Running) end) || Node <- Running])
end
