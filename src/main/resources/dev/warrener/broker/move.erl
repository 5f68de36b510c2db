%% Adds and removes members of quorum queues and streams, as rabbitmq-queues and rabbitmq-streams do one at a time.

%% The coordinator takes a node back at its next tick, unless it still waits for an earlier try. It misses the end of one
%% that outlives its leadership, so it is told again.
Unstick = fun() ->
    {ok, _, Leader} = ra:members([{rabbit_stream_coordinator, Node} || Node <- rabbit_nodes:list_running()]),
    {ok, #{aux := {aux, _, Try}}, _} = ra:member_overview(Leader),
    erpc:call(node(Try), erlang, is_process_alive, [Try]) orelse ra:cast_aux_command(Leader, {down, Try, normal})
end,

Change = fun
    (<<"QUORUM">>, add, VHost, Name, Node) -> rabbit_quorum_queue:add_member(VHost, Name, Node, promotable, 30000);
    (<<"QUORUM">>, remove, VHost, Name, Node) -> rabbit_quorum_queue:delete_member(VHost, Name, Node);
    (<<"STREAM">>, add, VHost, Name, Node) -> rabbit_stream_queue:add_replica(VHost, Name, Node);
    (<<"STREAM">>, remove, VHost, Name, Node) -> rabbit_stream_queue:delete_replica(VHost, Name, Node);
    (<<"COORDINATOR">>, remove, _, _, Node) -> catch Unstick(), rabbit_stream_coordinator:forget_node(Node)
end,

%% Nothing else remembers a seat that has been given up. A log refuses a change until the one before is committed.
Insist = fun Again(Attempt, Tries) ->
    case catch Attempt() of
        Failure when Failure =/= ok, Tries > 1 -> timer:sleep(500), Again(Attempt, Tries - 1);
        Last -> Last
    end
end,

Move = fun(#{<<"vhost">> := VHost, <<"queue">> := Name, <<"type">> := Type, <<"node">> := NodeName, <<"change">> := What}) ->
    Do = fun(Step) -> Change(Type, Step, VHost, Name, binary_to_atom(NodeName)) end,
    Outcome = catch case What of
        <<"ADD">> -> Do(add);
        <<"REMOVE">> -> Do(remove);
        <<"RESEAT">> ->
            case Do(remove) of
                ok -> Insist(fun() -> Do(add) end, 10);
                Refusal -> Refusal
            end
    end,
    [unicode:characters_to_binary(io_lib:format("~ts: ~0tP", [Name, Outcome, 8]))
     || Outcome =/= ok, Outcome =/= {error, not_found}]
end,
lists:flatmap(Move, Args)
