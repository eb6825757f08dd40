-- Accepts a job, or says why not. ARGV[2] is its brief, and the rest are its faces' work.
-- With an accepted job's id comes the number of like jobs that there is still room for.
local idempotency = key('idempotency', args.idempotency, args.agency)
local first = redis.call('GET', idempotency)
local fingerprint = first and redis.call('HGET', key('job', first), 'fingerprint')
if fingerprint then
  if fingerprint ~= args.fingerprint then return {'conflict', '', 0} end
  return {first == args.id and 'accepted' or 'replayed', first, 0}
end

sweep()
local faces, queue, account = #ARGV - 2, args.priority .. ':' .. args.agency, account_of(args.agency)
local queued = tonumber(redis.call('HGET', key('queued'), queue) or 0)
if queued + faces > args.face_limit then return {'too_many_faces', '', 0} end
if held(account) > 0 and held(account) + args.bytes > args.agency_bytes then return {'agency_full', '', 0} end
if held('all') + args.bytes > args.store_bytes then return {'store_full', '', 0} end

redis.call('HSET', key('job', args.id),
  'agency', args.agency, 'priority', args.priority, 'task', args.task, 'release', args.release,
  'status', 'queued', 'faces', faces, 'steps', args.steps, 'steps_done', 0, 'created_ms', now,
  'keep_ms', args.keep_ms, 'idempotency', idempotency, 'fingerprint', args.fingerprint,
  'reserve', args.reserve, 'request_id', args.request_id, 'brief', ARGV[2])
redis.call('SET', idempotency, args.id)
weigh(args.id, account, args.bytes)
add_to('queued', queue, faces)
local job = load_job(args.id)
for face = 1, faces do
  redis.call('SET', key('work', job.id, face), ARGV[face + 2])
  enqueue(job, face, args.stage)
end
local bytes_left = math.min(args.agency_bytes - held(account), args.store_bytes - held('all'))
return {'accepted', args.id, math.min((args.face_limit - queued) / faces - 1, bytes_left / args.bytes)}
