run lambda { |env|
  case env['PATH_INFO']
  when '/' then nil
  when '/slow' then sleep 2
  when '/hang' then sleep
  else return [404, { 'content-type' => 'text/plain' }, ["not found\n"]]
  end
  [200, { 'content-type' => 'text/plain' }, ["ok\n"]]
}
