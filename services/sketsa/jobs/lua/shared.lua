-- Goes before every script. ARGV[1] is a JSON object of arguments; the rest are binary payloads.
--
-- Keys, after the prefix, which holds the version of this layout:
--   job:ID                      hash    the job; for face N: at:N (its stage and entry) and crashes:N
--   work:ID:N                   string  a face's work. Lua hashes every string, so pictures are kept out of scripts
--   parcel:ID:N:STAGE           string  a stage's result, in the moment before it is accepted
--   idempotency:DIGEST:AGENCY   string  a job's id
--   lane:STAGE:PRIORITY:AGENCY  stream  an entry for each face; finished entries are deleted
--   turns:STAGE:PRIORITY        zset    the agencies that have a lane, the next to be served first
--   faces:STAGE                 set     every face in the stage's lanes, for autoscalers to count
--   bell:STAGE                  list    idle workers block on it
--   yielding                    set     the stages that hold their backlog back until an interactive job ends
--   queued                      hash    unfinished faces, by priority and agency
--   weights, held               hash    bytes by job, and by account
--   expiring, collected         zset    finished jobs by expiry, and those already handed over
local PREFIX, GROUP = 'sketsa:v1:', 'workers'
local args = cjson.decode(ARGV[1])
local clock = redis.call('TIME')
local microseconds = clock[1] * 1000000 + clock[2]
local now = math.floor(microseconds / 1000)

local function key(...)
  return PREFIX .. table.concat({...}, ':')
end

local function load_job(id)
  local names = {'agency', 'priority', 'status', 'faces', 'keep_ms', 'idempotency', 'reserve', 'request_id'}
  local values = redis.call('HMGET', key('job', id), unpack(names))
  if not values[1] then return nil end
  local job = {id = id, key = key('job', id)}
  for place, name in ipairs(names) do job[name] = values[place] end
  job.open = job.status == 'queued' or job.status == 'running'
  return job
end

-- Another agency's job looks exactly like one that does not exist.
local function own_job()
  local job = load_job(args.id)
  return job and job.agency == args.agency and job or nil
end

local function account_of(agency)
  return 'agency:' .. agency
end

local function held(account)
  return tonumber(redis.call('HGET', key('held'), account) or 0)
end

local function add_to(hash, field, amount)
  if redis.call('HINCRBY', key(hash), field, string.format('%d', amount)) == 0 then
    redis.call('HDEL', key(hash), field)
  end
end

-- Takes a job's bytes off the books, and says how many they were.
local function unweigh(id)
  local weight = redis.call('HGET', key('weights'), id)
  if not weight then return 0 end
  local bytes, account = string.match(weight, '^(%d+) (.*)$')
  add_to('held', account, -bytes)
  add_to('held', 'all', -bytes)
  redis.call('HDEL', key('weights'), id)
  return tonumber(bytes)
end

local function weigh(id, account, bytes)
  redis.call('HSET', key('weights'), id, string.format('%d %s', bytes, account))
  add_to('held', account, bytes)
  add_to('held', 'all', bytes)
end

local function forget(id)
  local job = load_job(id)
  if job then
    redis.call('DEL', job.key, job.idempotency)
    for face = 1, job.faces do redis.call('DEL', key('work', id, face)) end
  end
  unweigh(id)
  redis.call('ZREM', key('expiring'), id)
  redis.call('ZREM', key('collected'), id)
end

-- Redis itself deletes an expired job; this gives its bytes back.
local function sweep()
  for _, id in ipairs(redis.call('ZRANGE', key('expiring'), 0, now, 'BYSCORE', 'LIMIT', 0, 100)) do forget(id) end
end

local function ring(stage)
  if redis.call('EXISTS', key('bell', stage)) == 0 then redis.call('LPUSH', key('bell', stage), 1) end
end

local function enqueue(job, face, stage)
  local lane = key('lane', stage, job.priority, job.agency)
  if redis.call('EXISTS', lane) == 0 then redis.call('XGROUP', 'CREATE', lane, GROUP, 0, 'MKSTREAM') end
  local entry = redis.call('XADD', lane, '*', 'job', job.id, 'face', face)
  redis.call('HSET', job.key, 'at:' .. face, stage .. ' ' .. entry)
  redis.call('ZADD', key('turns', stage, job.priority), 'NX', microseconds, job.agency)
  redis.call('SADD', key('faces', stage), job.id .. ':' .. face)
  ring(stage)
end

local function remove_entry(stage, priority, agency, entry, id, face)
  local lane = key('lane', stage, priority, agency)
  redis.call('XACK', lane, GROUP, entry)
  redis.call('XDEL', lane, entry)
  redis.call('SREM', key('faces', stage), id .. ':' .. face)
  if redis.call('XLEN', lane) == 0 then
    redis.call('DEL', lane)
    redis.call('ZREM', key('turns', stage, priority), agency)
  end
end

local function dequeue(job, face)
  local at = redis.call('HGET', job.key, 'at:' .. face)
  if not at then return end
  local stage, entry = string.match(at, '^(%S+) (%S+)$')
  remove_entry(stage, job.priority, job.agency, entry, job.id, face)
  redis.call('HDEL', job.key, 'at:' .. face, 'crashes:' .. face)
end

-- The only way for a job to end.
local function settle(job, status, code, detail)
  local bytes, expires = redis.call('HSTRLEN', job.key, 'brief'), now + job.keep_ms
  for face = 1, job.faces do
    dequeue(job, face)
    local work = key('work', job.id, face)
    if status == 'done' then redis.call('PEXPIREAT', work, expires) else redis.call('DEL', work) end
    bytes = bytes + redis.call('STRLEN', work)
  end
  unweigh(job.id)
  weigh(job.id, account_of(job.agency), bytes)
  add_to('queued', job.priority .. ':' .. job.agency, -job.faces)
  redis.call('HSET', job.key, 'status', status, 'finished_ms', now, 'expires_ms', expires)
  if code then redis.call('HSET', job.key, 'error_code', code, 'error_detail', detail) end
  redis.call('PEXPIREAT', job.key, expires)
  redis.call('PEXPIREAT', job.idempotency, expires)
  redis.call('ZADD', key('expiring'), expires, job.id)
  for _, stage in ipairs(redis.call('SMEMBERS', key('yielding'))) do
    redis.call('SREM', key('yielding'), stage)
    ring(stage)
  end
  redis.call('PUBLISH', key('finished'), job.id)
end

