%% Adds, removes and refills members, as rabbitmq-queues and rabbitmq-streams would one at a time.
Coordinators = fun() -> [{rabbit_stream_coordinator, Node} || Node <- rabbit_nodes:list_running()] end,

%% A removal that was cut short leaves a server with no seat, and RabbitMQ then fails for ever to start a new one there.
DeleteIfUnseated = fun({_, Node} = Server, Seats) ->
    #{state := State} = erpc:call(Node, ra, key_metrics, [Server], 5000),
    lists:member(Server, Seats) orelse lists:member(State, [noproc, leader])
        orelse ra:force_delete_server(coordination, Server)
end,

%% The coordinator takes a node in once a minute, unless it still waits for an earlier try. It misses the end of one that
%% outlives its leadership, so it is told again.
Resize = fun(Node) ->
    {ok, Seats, Leader} = ra:members(Coordinators()),
    {ok, #{aux := {aux, _, Try}}, _} = ra:member_overview(Leader),
    IsTrying = is_pid(Try) andalso erpc:call(node(Try), erlang, is_process_alive, [Try]),
    is_pid(Try) andalso not IsTrying andalso ra:cast_aux_command(Leader, {down, Try, normal}),
    IsTrying orelse DeleteIfUnseated({rabbit_stream_coordinator, Node}, Seats),
    ra:cast_aux_command(Leader, maybe_resize_coordinator_cluster)
end,

%% A leader believes that a member still has what it once confirmed, until that member refuses the next entry. These
%% commands are such an entry, and change nothing.
Append = fun(Servers, Command) ->
    case ra:process_command(Servers, Command, 10000) of
        {ok, _, _} -> ok;
        Failure -> Failure
    end
end,
Refill = fun(VHost, Name) ->
    case rabbit_amqqueue:lookup(rabbit_misc:r(VHost, queue, Name)) of
        {ok, Queue} ->
            {Server, _} = amqqueue:get_pid(Queue),
            Append([{Server, Node} || Node <- rabbit_amqqueue:get_quorum_nodes(Queue)], rabbit_fifo:make_garbage_collection());
        Missing ->
            Missing
    end
end,

Change = fun
    (<<"QUORUM">>, add, VHost, Name, Node) -> rabbit_quorum_queue:add_member(VHost, Name, Node, promotable, 30000);
    (<<"QUORUM">>, remove, VHost, Name, Node) -> rabbit_quorum_queue:delete_member(VHost, Name, Node);
    (<<"QUORUM">>, refill, VHost, Name, _) -> Refill(VHost, Name);
    (<<"STREAM">>, add, VHost, Name, Node) -> rabbit_stream_queue:add_replica(VHost, Name, Node);
    (<<"STREAM">>, remove, VHost, Name, Node) -> rabbit_stream_queue:delete_replica(VHost, Name, Node);
    (<<"COORDINATOR">>, add, _, _, Node) -> Resize(Node);
    (<<"COORDINATOR">>, remove, _, _, Node) -> rabbit_stream_coordinator:forget_node(Node);
    (<<"COORDINATOR">>, refill, _, _, _) -> Append(Coordinators(), warrener_no_change);
    (<<"METADATA">>, refill, _, _, _) -> rabbit_khepri:delete([warrener_no_change])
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
        <<"REFILL">> -> Do(refill);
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
