%% Adds and removes members of quorum queues and streams, as rabbitmq-queues and rabbitmq-streams do one at a time.
Move = fun(#{<<"vhost">> := VHost, <<"queue">> := Name, <<"type">> := Type, <<"node">> := NodeName, <<"add">> := Add}) ->
    Node = binary_to_atom(NodeName),
    Outcome = catch case {Type, Add} of
        {<<"QUORUM">>, true} -> rabbit_quorum_queue:add_member(VHost, Name, Node, promotable, 30000);
        {<<"QUORUM">>, false} -> rabbit_quorum_queue:delete_member(VHost, Name, Node);
        {<<"STREAM">>, true} -> rabbit_stream_queue:add_replica(VHost, Name, Node);
        {<<"STREAM">>, false} -> rabbit_stream_queue:delete_replica(VHost, Name, Node);
        {<<"COORDINATOR">>, false} -> rabbit_stream_coordinator:forget_node(Node)
    end,
    [unicode:characters_to_binary(io_lib:format("~ts: ~0tP", [Name, Outcome, 8]))
     || Outcome =/= ok, Outcome =/= {error, not_found}]
end,
lists:flatmap(Move, Args)
