%% The first half of forget_cluster_node. The second would take the node out of every queue.
ok = rabbit_db_cluster:forget_member(binary_to_atom(maps:get(<<"node">>, Args)), false)
