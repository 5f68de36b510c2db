%% Puts a node back in service that contents.erl has closed, whether or not it has been stopped since.
persistent_term:get(warrener_closed, false) andalso begin
    case rabbit:is_running() of
        true -> rabbit_maintenance:resume_all_client_listeners();
        false -> ok = rabbit:start()
    end,
    persistent_term:erase(warrener_closed)
end
