%% Sends the node's clients away, and keeps new queues off it. The flag tells reopen.erl that no person did this.
persistent_term:put(warrener_closed, true),
ok = rabbit_maintenance:drain()
