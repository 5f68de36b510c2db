%% Imports the definitions into the throwaway broker, and reads them back.
Run("ImportFailed", fun() ->
    %% From here on every connection that this broker opens is bound to a device that does not exist, and so fails at once.
    application:set_env(kernel, inet_default_connect_options, [{bind_to_device, <<"none">>}]),
    inet_db:set_lookup([file]),
    rabbit_maintenance:suspend_all_client_listeners(),
    {ok, Listener} = gen_tcp:listen(0, [{ip, loopback}]),
    {ok, Port} = inet:port(Listener),
    element(1, catch gen_tcp:connect({127, 0, 0, 1}, Port, [], 5000)) =/= ok
        orelse Fail("TrialBrokerFailed", "The throwaway broker can open connections, so nothing is imported into it", []),

    Definitions = Read(),
    ImportWithoutLinks(Definitions),
    %% A link is validated by its plugin and stored, but the plugin is not told of it, and so starts nothing.
    Store = fun(Link = #{<<"vhost">> := Vhost, <<"component">> := Component, <<"name">> := Name, <<"value">> := Value}) ->
        Term = case is_map(Value) of true -> maps:to_list(Value); false -> Value end,
        case [Module || {Type, Module} <- rabbit_registry:lookup_all(runtime_parameter), atom_to_binary(Type) =:= Component] of
            [] -> RefuseLink(Link, "its plugin is not enabled");
            [Plugin] -> lists:usort(lists:flatten([Plugin:validate(Vhost, Component, Name, Term, none)])) -- [ok] =:= []
                orelse RefuseLink(Link, "its plugin finds it invalid")
        end,
        rabbit_db_rtparams:set(Vhost, Component, Name, Term)
    end,
    lists:foreach(Store, lists:filter(IsLink, Of(parameters, Definitions))),
    RequireAll(Definitions)
end).
