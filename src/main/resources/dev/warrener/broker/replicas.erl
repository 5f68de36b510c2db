%% Defines Assess, which gives the state of each member of some replicated logs. A member is in sync only if it shows all
%% that was committed a moment ago. A value that is missing, or of another type than expected, matches no good clause.
Patience = 5000,

%% One call to each node, so that a node that hangs costs its time-out once.
RaftReadings = fun(Logs) ->
    Servers = [{Name, Node} || #{raft := {_, Name}, nodes := Hosts} <- Logs, Node <- Hosts],
    Ask = fun(Node, Local) ->
        try lists:zip(Local, erpc:call(Node, lists, map, [fun ra:key_metrics/1, Local], Patience)) catch _:_ -> [] end
    end,
    ByNode = maps:groups_from_list(fun({_, Node}) -> Node end, Servers),
    maps:from_list(lists:append([Ask(Node, Local) || {Node, Local} <- maps:to_list(ByNode)]))
end,

%% Gives each log's members with what they say of themselves.
Read = fun(Logs) ->
    Raft = RaftReadings(Logs),
    Rows = fun
        (#{raft := {_, Name}, nodes := Hosts}) ->
            [{Node, maps:get({Name, Node}, Raft, #{})} || Node <- Hosts];
        (#{vhost := VHost, name := Name, nodes := Hosts}) ->
            Said = try [maps:from_list(Row) || Row <- rabbit_stream_queue:status(VHost, Name)] catch _:_ -> [] end,
            ByHost = maps:from_list([{Node, Row} || #{node := Node} = Row <- Said]),
            [{Node, maps:get(Node, ByHost, #{})} || Node <- Hosts]
    end,
    [{Log, Rows(Log)} || Log <- Logs]
end,

%% The leader's term and node, and the index that a member must have. A leader that lacks a committed entry is none.
Standard = fun
    (#{raft := _}, Rows) ->
        Committed = lists:max([0 | [Index || {_, #{commit_index := Index}} <- Rows, is_integer(Index)]]),
        Leaders = [{Term, Node, Committed}
                   || {Node, #{state := leader, term := Term, last_index := Last}} <- Rows,
                      is_integer(Term), is_integer(Last), Committed > 0, Last >= Committed],
        lists:max([none | Leaders]);
    (_, Rows) ->
        Writers = [{Epoch, Node, Offset}
                   || {Node, #{role := writer, epoch := Epoch, offset := Offset}} <- Rows,
                      is_integer(Epoch), is_integer(Offset)],
        lists:max([none | Writers])
end,

RaftState = fun
    (#{raft := {System, Name}}, _, Node, #{state := noproc}) ->
        case catch erpc:call(Node, ra_directory, uid_of, [System, Name], Patience) of
            undefined -> 'ABSENT';
            _ -> 'DOWN'
        end;
    (_, _, _, #{state := receive_snapshot}) ->
        'JOINING';
    (_, _, _, #{membership := promotable}) ->
        'JOINING';
    (_, Wanted, Node, #{state := Role, membership := Membership, term := Term, last_applied := Applied,
                        last_written_index := Written, snapshot_index := Snapshot})
      when is_integer(Applied), is_integer(Written), is_integer(Snapshot) ->
        Has = min(Applied, max(Written, Snapshot)),
        Holds = case Wanted of
            {Term, Leader, Index} -> Has >= Index andalso (Role =:= follower orelse Node =:= Leader);
            _ -> false
        end,
        if
            Holds, Membership =:= voter -> 'IN_SYNC';
            Holds, Membership =:= non_voter -> 'NON_VOTER';
            Written =< 0, Snapshot =< 0 -> 'EMPTY';
            true -> 'BEHIND'
        end;
    (_, _, _, _) ->
        'DOWN'
end,

%% An empty stream's offset is -1, on its writer too.
StreamState = fun
    ({Epoch, _, Needed}, #{epoch := Epoch, offset := Has}) when is_integer(Has), Has >= Needed -> 'IN_SYNC';
    ({_, _, Needed}, #{offset := -1}) when Needed >= 0 -> 'EMPTY';
    (_, #{offset := Has}) when is_integer(Has) -> 'BEHIND';
    (_, _) -> 'DOWN'
end,

Describe = fun(Log, Wanted, Rows) ->
    State = fun
        (Node, Row) when is_map_key(raft, Log) -> RaftState(Log, Wanted, Node, Row);
        (_, Row) -> StreamState(Wanted, Row)
    end,
    Log#{hasLeader => Wanted =/= none, replicas => [#{node => Node, state => State(Node, Row)} || {Node, Row} <- Rows]}
end,

%% The slowest member of a busy log is always a little behind, so it is given three seconds to reach the first reading.
Assess = fun(AllLogs) ->
    Deadline = erlang:monotonic_time(millisecond) + 3000,
    IsFinal = fun(#{hasLeader := Led, replicas := Replicas}) ->
        Led andalso [Is || #{state := Is} <- Replicas, Is =:= 'BEHIND' orelse Is =:= 'EMPTY'] =:= []
    end,
    Round = fun Again(Logs) ->
        Found = [begin
                     Wanted = case {maps:get(wanted, Log, none), Standard(Log, Rows)} of
                         {{Term, Leader, _} = Earlier, {Term, Leader, _}} -> Earlier;
                         {_, Latest} -> Latest
                     end,
                     Describe(Log#{wanted => Wanted}, Wanted, Rows)
                 end || {Log, Rows} <- Read(Logs)],
        {Final, Open} = lists:partition(IsFinal, Found),
        case Open =/= [] andalso erlang:monotonic_time(millisecond) < Deadline of
            true -> timer:sleep(200), Final ++ Again(Open);
            false -> Found
        end
    end,
    Round(AllLogs)
end,
