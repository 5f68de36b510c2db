%% How much this node's cluster holds. A queue that does not answer fails the whole question.
Queues = rabbit_amqqueue:list(),
Count = fun(Queue) -> [{messages, Messages}] = rabbit_amqqueue:info(Queue, [messages]), Messages + 0 end,
#{members => length(rabbit_nodes:list_members()),
  queues => length(Queues),
  messages => lists:sum(lists:map(Count, Queues)),
  users => length(rabbit_auth_backend_internal:list_users()),
  vhosts => length(rabbit_vhost:list_names())}
