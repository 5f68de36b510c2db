%% What the export, the trial and the import share. It runs on a broker, and the files are those of the Job's container.
Job = node(group_leader()),
Write = fun(Path, Data) -> ok = erpc:call(Job, file, write_file, [Path, Data]) end,
Read = fun() -> {ok, Json} = erpc:call(Job, file, read_file, ["/backup/definitions.json"]), rabbit_json:decode(Json) end,
Fail = fun(Reason, Format, Values) -> throw({failed, Reason, io_lib:format(Format, Values, [{chars_limit, 600}])}) end,
%% Any other error is reported without its terms, which may hold passwords.
Run = fun(Reason, Work) ->
    try Work(), ok
    catch
        throw:{failed, Why, Text} -> Write("/work/failure", [Why, "\n", unicode:characters_to_binary(Text)]);
        Class:_:Stack ->
            Places = [{Module, Function} || {Module, Function, _, _} <- lists:sublist(Stack, 3)],
            Write("/work/failure", io_lib:format("~s~nRabbitMQ raised an ~w in ~w", [Reason, Class, Places]))
    end
end,

AsJson = fun(Term) -> rabbit_json:decode(iolist_to_binary(rabbit_json:encode(Term))) end,
Of = fun(Category, Definitions) -> maps:get(atom_to_binary(Category), Definitions, []) end,
IsReserved = fun(<<"amq.", _/binary>>) -> true; (_) -> false end,
IsLink = fun(#{<<"component">> := Component}) ->
    Component =:= <<"shovel">> orelse string:prefix(Component, "federation") =/= nomatch
end,

%% RabbitMQ's own export leaves out internal exchanges and exclusive queues, but keeps their bindings, and then fails to
%% import. This one has every exchange, and no object that refers to one which is missing.
Export = fun() ->
    All = AsJson(rabbit_definitions:all_definitions()),
    Names = fun(Category) -> maps:from_keys([Name || #{<<"name">> := Name} <- Of(Category, All)], true) end,
    {Vhosts, Users} = {Names(vhosts), Names(users)},
    Whole = fun(Objects) ->
        [Object || Object = #{<<"vhost">> := Vhost} <- Objects, is_map_key(Vhost, Vhosts),
                   not is_map_key(<<"user">>, Object) orelse is_map_key(map_get(<<"user">>, Object), Users)]
    end,
    Exchange = fun(Info) ->
        #{name := {resource, Vhost, exchange, Name}, arguments := Arguments} = Fields = maps:from_list(Info),
        Fields#{vhost => Vhost, name => Name, arguments => rabbit_misc:amqp_table(Arguments)}
    end,
    Items = [name, type, durable, auto_delete, internal, arguments],
    Exchanges = Whole(AsJson([Exchange(rabbit_exchange:info(Each, Items)) || Each <- rabbit_exchange:list()])),
    %% An import ignores a queue's type unless it is an argument, and skips the names that only a broker may give.
    Typed = fun(Queue = #{<<"type">> := Type, <<"arguments">> := Arguments}) ->
        Short = re:replace(Type, "^rabbit_(.*)_queue$", "\\1", [{return, binary}]),
        Queue#{<<"type">> := Short, <<"arguments">> := Arguments#{<<"x-queue-type">> => Short}}
    end,
    Queues = [Typed(Queue) || Queue = #{<<"name">> := Name} <- Whole(Of(queues, All)), not IsReserved(Name)],
    Ends = maps:from_keys([{Kind, Vhost, Name} || {Kind, Objects} <- [{<<"exchange">>, Exchanges}, {<<"queue">>, Queues}],
                                                  #{<<"vhost">> := Vhost, <<"name">> := Name} <- Objects], true),
    Bindings = [Binding || Binding = #{<<"vhost">> := Vhost, <<"source">> := Source, <<"destination_type">> := Kind,
                                       <<"destination">> := Destination} <- Of(bindings, All),
                           is_map_key({<<"exchange">>, Vhost, Source}, Ends), is_map_key({Kind, Vhost, Destination}, Ends)],
    Bound = maps:from_keys([{Vhost, map_get(End, Binding)} || Binding = #{<<"vhost">> := Vhost} <- Bindings,
                                                              End <- [<<"source">>, <<"destination">>]], true),
    %% Earlier versions store these for a vhost with no default queue type, and later ones import them as the broker's default.
    IsSet = fun(Key, Value) -> Key =/= <<"default_queue_type">> orelse not lists:member(Value, [<<"undefined">>, <<>>, null]) end,
    Filtered = maps:from_list([{atom_to_binary(Category), Whole(Of(Category, All))}
                               || Category <- [permissions, topic_permissions, parameters, policies]]),
    (maps:merge(All, Filtered))#{
        <<"exchanges">> => [Each || Each = #{<<"vhost">> := Vhost, <<"name">> := Name} <- Exchanges, Name =/= <<>>,
                                    not IsReserved(Name) orelse is_map_key({Vhost, Name}, Bound)],
        <<"queues">> => Queues,
        <<"bindings">> => Bindings,
        %% The limits are among the parameters, and the cluster that is restored has a name of its own.
        <<"vhosts">> => [#{<<"name">> => Name, <<"metadata">> => maps:filter(IsSet, maps:from_list([Entry || is_map(Metadata), Entry <- maps:to_list(Metadata)]))}
                         || #{<<"name">> := Name, <<"metadata">> := Metadata} <- Of(vhosts, All)],
        <<"global_parameters">> => [Parameter || Parameter = #{<<"name">> := Name} <- Of(global_parameters, All),
            not lists:member(Name, [<<"cluster_name">>, <<"imported_definition_hash_value">>])]}
end,

%% Imports all but shovels and federation, which would declare their queues before the import has, and start to move messages.
ImportWithoutLinks = fun(Definitions) ->
    Import = fun(Categories, From) ->
        rabbit_definitions:import_parsed(maps:with([<<"rabbitmq_version">> | [atom_to_binary(Each) || Each <- Categories]], From))
    end,
    Require = fun(ok) -> ok; ({error, Why}) -> Fail("ImportFailed", "RabbitMQ does not import the definitions: ~ts", [Why]) end,
    Import([users], Definitions) =:= ok orelse Fail("ImportFailed", "RabbitMQ does not import the users", []),
    Require(Import([vhosts], Definitions)),
    %% The import skips a name such as amq.rabbitmq.log, and would then fail at its bindings.
    [rabbit_exchange:declare(rabbit_misc:r(Vhost, exchange, Name), rabbit_exchange:check_type(Type), true, false, Internal, [], <<"warrener">>)
     || #{<<"vhost">> := Vhost, <<"name">> := Name, <<"type">> := Type, <<"internal">> := Internal} <- Of(exchanges, Definitions),
        IsReserved(Name)],
    Others = Definitions#{<<"parameters">> => [Each || Each <- Of(parameters, Definitions), not IsLink(Each)]},
    Require(Import([permissions, topic_permissions, exchanges, global_parameters, policies, parameters, queues, bindings], Others))
end,

%% Fails unless the broker has every object of the definitions. A later version may add fields, so those are no difference.
RequireAll = fun(Definitions) ->
    Found = Export(),
    Covers = fun Covers(Wanted, Has) when is_map(Wanted), is_map(Has) ->
                     lists:all(fun({Key, Value}) -> is_map_key(Key, Has) andalso Covers(Value, map_get(Key, Has)) end, maps:to_list(Wanted));
                 Covers(Wanted, Has) ->
                     Wanted == Has
             end,
    Name = fun(Object) -> maps:with([<<"vhost">>, <<"component">>, <<"name">>, <<"user">>, <<"exchange">>, <<"source">>,
                                     <<"destination">>, <<"routing_key">>], Object) end,
    %% A queue that expires may have done so already.
    Expiring = maps:from_keys([{Vhost, Queue} || #{<<"vhost">> := Vhost, <<"name">> := Queue, <<"arguments">> := #{<<"x-expires">> := _}}
                                                 <- Of(queues, Definitions)], true),
    MayExpire = fun(Object) ->
        is_map_key({maps:get(<<"vhost">>, Object, none), maps:get(<<"name">>, Object, maps:get(<<"destination">>, Object, none))}, Expiring)
    end,
    Check = fun(Category) ->
        ByName = maps:groups_from_list(Name, Of(Category, Found)),
        [Fail("DefinitionsDiffer", "This one of the ~s is missing or differs after the import: ~ts", [Category, rabbit_json:encode(Name(Object))])
         || Object <- Of(Category, Definitions), not MayExpire(Object),
            not lists:any(fun(Has) -> Covers(Object, Has) end, maps:get(Name(Object), ByName, []))]
    end,
    lists:foreach(Check, [users, vhosts, permissions, topic_permissions, global_parameters, policies, parameters, exchanges, queues, bindings])
end,

RefuseLink = fun(#{<<"vhost">> := Vhost, <<"component">> := Component, <<"name">> := Name}, Why) ->
    Fail("ImportFailed", "RabbitMQ does not import the ~ts \"~ts\" in vhost \"~ts\": ~s", [Component, Name, Vhost, Why])
end,
