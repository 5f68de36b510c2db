%% The queues that stand between now and these nodes having left, or having been filled: the first few of each sort.
#{<<"nodes">> := Names, <<"leaving">> := Leaving, <<"most">> := Most} = Args,
Nodes = lists:map(fun erlang:binary_to_atom/1, Names),
Get = fun proplists:get_value/2,

Target = fun(Queue) ->
    Stated = [Size || {Key, _, Size} <- amqqueue:get_arguments(Queue), is_integer(Size),
                      Key =:= <<"x-quorum-initial-group-size">> orelse Key =:= <<"x-initial-cluster-size">>],
    hd(Stated ++ [3])
end,

%% A member is in sync if it has all that its leader had a moment ago. Needed is empty if there is no leader.
State = fun
    (Has, _, _) when not is_integer(Has) -> 'DOWN';
    (_, _, joining) -> 'JOINING';
    (Has, [Needed | _], voter) when is_integer(Needed), Has >= Needed -> 'IN_SYNC';
    (_, _, _) -> 'BEHIND'
end,
RaftState = fun(Row, Needed) ->
    Has = Get(<<"Last Written">>, Row),
    case {Get(<<"Membership">>, Row), Get(<<"Raft State">>, Row)} of
        {_, receive_snapshot} -> 'JOINING';
        {promotable, _} -> State(Has, Needed, joining);
        {voter, _} when Has =:= 0 -> 'EMPTY';
        {Membership, _} -> State(Has, Needed, Membership)
    end
end,
Reader = fun
    (rabbit_quorum_queue, VHost, Name) ->
        Needed = [Get(<<"Commit Index">>, Row)
                  || Row <- rabbit_quorum_queue:status(VHost, Name), Get(<<"Raft State">>, Row) =:= leader],
        fun() ->
            [#{node => Get(<<"Node Name">>, Row), state => RaftState(Row, Needed)}
             || Row <- rabbit_quorum_queue:status(VHost, Name)]
        end;
    (rabbit_stream_queue, VHost, Name) ->
        Needed = [Get(offset, Row) || Row <- rabbit_stream_queue:status(VHost, Name), Get(role, Row) =:= writer],
        fun() ->
            [#{node => Get(node, Row), state => State(Get(offset, Row), Needed, voter)}
             || Row <- rabbit_stream_queue:status(VHost, Name)]
        end
end,

%% The states that leave nothing to do or to wait for, as in Placement.
Fine = fun
    (rabbit_quorum_queue) when not Leaving -> ['IN_SYNC', 'BEHIND'];
    (_) -> ['IN_SYNC']
end,

%% The slowest member of a busy queue is always a little behind, so it is given half a second to get there.
Replicas = fun(Type, VHost, Name) ->
    Read = Reader(Type, VHost, Name),
    Await = fun Again(Tries) ->
        Found = Read(),
        case [Is || #{state := Is} <- Found, lists:member(Is, ['BEHIND', 'EMPTY'] -- Fine(Type))] of
            [_ | _] when Tries > 0 -> timer:sleep(50), Again(Tries - 1);
            _ -> Found
        end
    end,
    Await(10)
end,

Replicated = fun(Queue) ->
    {resource, VHost, queue, Name} = amqqueue:get_name(Queue),
    Type = amqqueue:get_type(Queue),
    Members = rabbit_amqqueue:get_quorum_nodes(Queue),
    Hosted = Members -- Nodes =/= Members,
    CanGrow = not Leaving andalso length(Members) < Target(Queue) andalso Nodes -- Members =/= [],
    [#{vhost => VHost, name => Name, target => Target(Queue), replicas => Found,
       type => case Type of rabbit_stream_queue -> 'STREAM'; _ -> 'QUORUM' end}
     || Hosted orelse CanGrow,
        Found <- [Replicas(Type, VHost, Name)],
        Leaving orelse CanGrow
            orelse [Node || #{node := Node, state := Is} <- Found, not lists:member(Is, Fine(Type)), lists:member(Node, Nodes)] =/= []]
end,

Single = fun(Queue) ->
    {resource, VHost, queue, Name} = amqqueue:get_name(Queue),
    Home = amqqueue:qnode(Queue),
    [#{vhost => VHost, name => Name, type => 'CLASSIC', target => 1, replicas => [#{node => Home, state => 'IN_SYNC'}]}
     || Leaving, lists:member(Home, Nodes), amqqueue:is_durable(Queue), not amqqueue:is_exclusive(Queue)]
end,

%% The stream coordinator is a replicated log too, and does not notice that a member has lost its copy.
Coordinator = case catch ra:members([{rabbit_stream_coordinator, Node} || Node <- rabbit_nodes:list_running()]) of
    {ok, Servers, _} when not Leaving ->
        Runs = fun(Node) -> is_pid(catch erpc:call(Node, erlang, whereis, [rabbit_stream_coordinator], 5000)) end,
        Seats = [#{node => Node, state => case Runs(Node) of true -> 'IN_SYNC'; false -> 'DOWN' end} || {_, Node} <- Servers],
        [#{vhost => <<>>, name => <<"the stream coordinator">>, type => 'COORDINATOR', target => 0, replicas => Seats}];
    _ ->
        []
end,

%% A durable queue on a stopped node is only in the second list.
All = maps:from_list([{amqqueue:get_name(Q), Q} || Q <- rabbit_amqqueue:list_durable() ++ rabbit_amqqueue:list()]),
{Logs, Others} = lists:partition(
    fun(Queue) -> lists:member(amqqueue:get_type(Queue), [rabbit_quorum_queue, rabbit_stream_queue]) end,
    [Queue || {_, Queue} <- lists:sort(maps:to_list(All))]),
First = fun(Describe, Queues) ->
    lists:foldl(fun(_, Found) when length(Found) >= Most -> Found; (Queue, Found) -> Found ++ Describe(Queue) end, [], Queues)
end,
#{members => rabbit_nodes:list_members(), queues => First(Single, Others) ++ First(Replicated, Logs) ++ Coordinator}
