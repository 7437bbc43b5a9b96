-- Stands in for a backend: the master waits for every child, so one in the same container would hold its exit.
local delays = { ["/"] = 0, ["/slow"] = 2, ["/hang"] = 3600 }

core.register_service("app", "http", function(applet)
  applet:receive()
  local delay = delays[applet.path]
  if delay and delay > 0 then core.sleep(delay) end
  local body = delay and "ok\n" or "not found\n"
  applet:set_status(delay and 200 or 404)
  applet:add_header("content-length", #body)
  applet:start_response()
  applet:send(body)
end)
