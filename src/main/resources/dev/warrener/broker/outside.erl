%% Defines Outside, which counts the messages that a running node keeps in no queue. It fails if it cannot tell.
Outside = fun(Node) ->
    Call = fun(Module, Function, Arguments) -> erpc:call(Node, Module, Function, Arguments, 5000) end,
    IsRetained = fun(Table) -> is_atom(Table) andalso lists:prefix("rabbit_mqtt_retained_", atom_to_list(Table)) end,
    Runs = fun(Plugin) -> lists:keymember(Plugin, 1, Call(application, which_applications, [])) end,
    Retained = fun
        (rabbit_mqtt_retained_msg_store_dets) ->
            [Call(dets, info, [Table, size]) || Table <- Call(dets, all, []), IsRetained(Table)];
        (rabbit_mqtt_retained_msg_store_ets) ->
            [Call(ets, info, [Table, size]) || Table <- Call(ets, all, []), IsRetained(Call(ets, info, [Table, name]))];
        (rabbit_mqtt_retained_msg_store_noop) ->
            []
    end,
    Store = Call(application, get_env, [rabbitmq_mqtt, retained_message_store, undefined]),
    #{retained => lists:sum([Size || Runs(rabbitmq_mqtt), Size <- Retained(Store)]),
      delayed => lists:sum([Call(mnesia, table_info, [Call(rabbit_delayed_message, table_name, []), size])
                            || Runs(rabbitmq_delayed_message_exchange)])}
end,
