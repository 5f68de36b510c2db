%% Ends what stop-all.erl began on this node, and waits a little for RabbitMQ to start.
#{<<"id">> := Id, <<"marker">> := Marker} = Args,
file:delete(Marker),
Holder = monitor(process, warrener_backup),
receive
    {'DOWN', Holder, process, _, _} ->
        Millis = case persistent_term:get(warrener_backup, none) of {Id, Took} when is_integer(Took) -> Took; _ -> 0 end,
        %% A request to stop that arrives late then finds this backup over.
        persistent_term:put(warrener_backup, {Id, Millis}),
        #{running => true, stoppedMillis => Millis}
after 15000 ->
    #{running => false, stoppedMillis => 0}
end
