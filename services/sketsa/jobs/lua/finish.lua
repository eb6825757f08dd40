-- Stores a face's result, queues its next stage and acknowledges it, in one step.
-- The result is ARGV[2], or else in its parcel. Gives 1, or 0 if it came too late, or -1 if there is no parcel.
local job, parcel = load_job(args.job), key('parcel', args.job, args.face, args.stage)
-- The face has moved on if its job was cancelled, or another worker took it over and was faster.
if not job or redis.call('HGET', job.key, 'at:' .. args.face) ~= args.stage .. ' ' .. args.entry then
  redis.call('DEL', parcel)
  return 0
end
if not ARGV[2] and redis.call('EXISTS', parcel) == 0 then return -1 end

if args.error_code then
  settle(job, 'failed', args.error_code, args.error_detail)
  return 1
end
dequeue(job, args.face)
if args.next_stage then enqueue(job, args.face, args.next_stage) end
if args.next_stage == args.stage then return 1 end

local work = key('work', job.id, args.face)
if ARGV[2] then
  redis.call('SET', work, ARGV[2])
  redis.call('DEL', parcel)
else
  redis.call('RENAME', parcel, work)
  redis.call('PERSIST', work)
end
if args.first_stage and job.reserve ~= '0' then
  weigh(job.id, account_of(job.agency), unweigh(job.id) + job.reserve)
end
if redis.call('HINCRBY', job.key, 'steps_done', 1) == tonumber(redis.call('HGET', job.key, 'steps')) then
  settle(job, 'done')
end
return 1
