%% How much this node's cluster holds. A queue that does not answer fails the whole question.
#{<<"close">> := Close} = Args,

%% The flag lasts as long as the runtime, and tells reopen.erl that it was not a person who closed the node.
Close andalso begin
    persistent_term:put(warrener_closed, true),
    rabbit_maintenance:suspend_all_client_listeners(),
    rabbit_maintenance:close_all_client_connections(),
    %% That leaves out the plugins' protocols, and HTTP, over which one can publish too.
    [exit(Connection, kill) || Listener <- maps:keys(ranch:info()), Connection <- ranch:procs(Listener, connections)]
end,

%% The logs are asked themselves. Their metrics are seconds old, and say 0 until they are first written.
Count = fun
    (rabbit_classic_queue, Queue) ->
        [{messages, Messages}] = rabbit_amqqueue:info(Queue, [messages]),
        Messages;
    (rabbit_quorum_queue, Queue) ->
        {ok, Overview, _} = ra:member_overview(amqqueue:get_pid(Queue)),
        #{machine := #{num_messages := Messages}, log := #{last_index := Last}, last_applied := Applied} = Overview,
        %% An entry that has yet to be applied may be a message.
        Messages + Last - Applied;
    (rabbit_stream_queue, Queue) ->
        {resource, VHost, queue, Name} = amqqueue:get_name(Queue),
        [Writer] = [Row || Row <- rabbit_stream_queue:status(VHost, Name), lists:member({role, writer}, Row)],
        {offset, Offset} = lists:keyfind(offset, 1, Writer),
        Offset + 1
end,

%% A durable queue that has failed to start is only in the first list.
Queues = maps:values(maps:from_list(
    [{amqqueue:get_name(Queue), Queue} || Queue <- rabbit_amqqueue:list_durable() ++ rabbit_amqqueue:list()])),
#{members => length(rabbit_nodes:list_members()),
  queues => length(Queues),
  messages => lists:sum([Count(amqqueue:get_type(Queue), Queue) || Queue <- Queues] ++ maps:values(Outside(node()))),
  users => length(rabbit_auth_backend_internal:list_users()),
  vhosts => length(rabbit_vhost:list_names())}
