-- Stores a face's result, queues its next stage and acknowledges it, in one step. ARGV[2] is the work.
local job = load_job(args.job)
-- The face has moved on if its job was cancelled, or another worker took it over and was faster.
if not job or redis.call('HGET', job.key, 'at:' .. args.face) ~= args.stage .. ' ' .. args.entry then return 0 end

if args.error_code then
  settle(job, 'failed', args.error_code, args.error_detail)
  return 1
end
dequeue(job, args.face)
if args.next_stage then enqueue(job, args.face, args.next_stage) end
if args.next_stage == args.stage then return 1 end

redis.call('HSET', job.key, 'work:' .. args.face, ARGV[2])
if args.first_stage and job.reserve ~= '0' then
  weigh(job.id, account_of(job.agency), unweigh(job.id) + job.reserve)
end
if redis.call('HINCRBY', job.key, 'steps_done', 1) == tonumber(redis.call('HGET', job.key, 'steps')) then
  settle(job, 'done')
end
return 1
