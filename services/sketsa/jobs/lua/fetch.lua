-- A job's state as JSON; when it is done, also its brief.
local job = own_job()
if not job then return nil end
local state = {id = job.id}
for _, name in ipairs({'task', 'status', 'priority', 'release', 'faces', 'steps', 'steps_done', 'keep_ms',
                       'created_ms', 'finished_ms', 'expires_ms', 'error_code', 'error_detail'}) do
  state[name] = redis.call('HGET', job.key, name) or nil
end
local reply = {cjson.encode(state)}
if job.status ~= 'done' then return reply end

reply[2] = redis.call('HGET', job.key, 'brief')

-- Once handed over, a result is kept only for retries. It leaves its agency's account, and the oldest make room.
if args.collect and redis.call('ZADD', key('collected'), 'NX', microseconds, job.id) == 1 then
  weigh(job.id, 'collected', unweigh(job.id))
  while held('collected') > args.collected_bytes and redis.call('ZCARD', key('collected')) > 1 do
    forget(redis.call('ZRANGE', key('collected'), 0, 0)[1])
  end
end
return reply
