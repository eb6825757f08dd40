-- Accepts a job, or says why not. ARGV[2] is its brief, and the rest are its faces' work.
-- Gives a verdict and a job's id; for a new job also the tightest limit, and the like faces that it still has room for.
local idempotency = key('idempotency', args.idempotency, args.agency)
local first = redis.call('GET', idempotency)
local fingerprint = first and redis.call('HGET', key('job', first), 'fingerprint')
if fingerprint then
  if fingerprint ~= args.fingerprint then return {'conflict', ''} end
  return {first == args.id and 'accepted' or 'replayed', first}
end

sweep()
local faces, queue, account = #ARGV - 2, args.priority .. ':' .. args.agency, account_of(args.agency)
local queued = tonumber(redis.call('HGET', key('queued'), queue) or 0)
local function faces_within(bytes) return math.floor(bytes * faces / args.bytes) end
local rooms = {
  {'faces', args.face_limit - queued},
  -- A job larger than an agency's whole space may run alone.
  {'agency_bytes', math.max(faces_within(args.agency_bytes - held(account)), held(account) > 0 and 0 or faces)},
  {'store_bytes', faces_within(args.store_bytes - held('all'))},
}
local tightest = rooms[1]
for _, limit in ipairs(rooms) do
  if limit[2] < faces then return {'full', '', unpack(limit)} end
  if limit[2] < tightest[2] then tightest = limit end
end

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
return {'accepted', args.id, tightest[1], tightest[2] - faces}
