%% Gives the default user its new password, or creates it under its new name. An error's text could quote the password.
#{<<"username">> := User, <<"password">> := Password} = Args,
Actor = <<"warrener">>,
try
    case rabbit_auth_backend_internal:lookup_user(User) of
        {ok, _} ->
            ok = rabbit_auth_backend_internal:change_password(User, Password, Actor);
        {error, not_found} ->
            ok = rabbit_auth_backend_internal:add_user(User, Password, Actor, undefined, [administrator]),
            [ok = rabbit_auth_backend_internal:set_permissions(User, VHost, <<".*">>, <<".*">>, <<".*">>, Actor)
             || VHost <- rabbit_vhost:list_names()]
    end,
    true
catch
    _:_ -> false
end
