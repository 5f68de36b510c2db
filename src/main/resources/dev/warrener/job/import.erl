%% Imports the definitions into a new cluster. Its default user stays as it is, since the operator logs in as that user.
Run("ImportFailed", fun() ->
    rabbit_nodes:reached_target_cluster_size()
        orelse Fail("ImportFailed", "Not all nodes have joined, and RabbitMQ would leave the queues out", []),
    Default = rabbit_data_coercion:to_binary(application:get_env(rabbit, default_user, <<>>)),
    Stored = Read(),
    {Links, Parameters} = lists:partition(IsLink, Of(parameters, Stored)),
    Definitions = Stored#{
        <<"users">> => [User || User = #{<<"name">> := Name} <- Of(users, Stored), Name =/= Default],
        <<"permissions">> => [Grant || Grant = #{<<"user">> := Name} <- Of(permissions, Stored), Name =/= Default],
        <<"parameters">> => Parameters},
    ImportWithoutLinks(Definitions),
    [ok = rabbit_auth_backend_internal:set_permissions(Default, Vhost, <<".*">>, <<".*">>, <<".*">>, <<"warrener">>)
     || rabbit_auth_backend_internal:exists(Default), #{<<"name">> := Vhost} <- Of(vhosts, Stored)],
    RequireAll(Definitions),
    [rabbit_definitions:import_parsed(#{<<"parameters">> => [Link]}) =:= ok orelse RefuseLink(Link, "the broker's log says why")
     || Link <- Links]
end).
