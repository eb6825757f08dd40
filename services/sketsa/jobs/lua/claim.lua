-- Gives a worker a batch: abandoned work first, then interactive, then backlog; agencies take turns.
local batch = {}

local function take(priority, agency, entry, reclaimed)
  local id, face = entry[2][2], entry[2][4]
  local job = load_job(id)
  if not job then return remove_entry(args.stage, priority, agency, entry[1], id, face) end
  if reclaimed and redis.call('HINCRBY', job.key, 'crashes:' .. face, 1) >= args.attempts then
    return settle(job, 'failed', args.crash_code, args.crash_detail)
  end
  if job.status == 'queued' then redis.call('HSET', job.key, 'status', 'running') end
  batch[#batch + 1] = {
    job = id, face = tonumber(face), entry = entry[1], priority = priority, agency = agency, reclaimed = reclaimed,
    request_id = job.request_id, waited_ms = now - string.match(entry[1], '^%d+'),
  }
end

-- An abandoned face runs alone, so that one which kills workers takes no other down with it again.
local function reclaim(priority)
  for _, agency in ipairs(redis.call('ZRANGE', key('turns', args.stage, priority), 0, -1)) do
    local lane, cursor = key('lane', args.stage, priority, agency), '0-0'
    repeat
      if redis.call('EXISTS', lane) == 0 then break end
      local found = redis.call('XAUTOCLAIM', lane, GROUP, args.worker, args.lease_ms, cursor, 'COUNT', 1)
      if found[2][1] then take(priority, agency, found[2][1], true) end
      if #batch > 0 then return end
      cursor = found[1]
    until cursor == '0-0'
  end
end

local function deal(priority, size, paused_above)
  local turns = key('turns', args.stage, priority)
  local turn = math.max(microseconds, tonumber(redis.call('ZRANGE', turns, -1, -1, 'WITHSCORES')[2] or 0))
  repeat
    local before = #batch
    for _, agency in ipairs(redis.call('ZRANGE', turns, 0, -1)) do
      local lane = key('lane', args.stage, priority, agency)
      local paused = paused_above and held(account_of(agency)) > paused_above
      local found = not paused and redis.call('EXISTS', lane) == 1
        and redis.call('XREADGROUP', 'GROUP', GROUP, args.worker, 'COUNT', 1, 'STREAMS', lane, '>')
      if found then
        turn = turn + 1
        redis.call('ZADD', turns, string.format('%d', turn), agency)
        take(priority, agency, found[1][2][1], false)
        if #batch == size then return true end
      end
    end
  until #batch == before
end

local function interactive_faces(stages)
  local faces = 0
  for _, stage in ipairs(stages) do
    for _, agency in ipairs(redis.call('ZRANGE', key('turns', stage, 'interactive'), 0, -1)) do
      faces = faces + redis.call('XLEN', key('lane', stage, 'interactive', agency))
    end
  end
  return faces
end

-- Where stages share their cores, a backlog in one would slow an interview in another.
local ahead = args.shares_cores and interactive_faces(args.stages) or 0

-- Sketches that only wait for the next stage would take the space that the backlog's other jobs need.
local MOST_IN_WAITING = 32
local outrunning = args.shares_cores and args.stage == args.stages[1]
  and redis.call('SCARD', key('faces', args.stages[2])) >= MOST_IN_WAITING

if args.reclaim then
  sweep()
  reclaim('interactive')
  if #batch == 0 then reclaim('backlog') end
end
if #batch == 0 then deal('interactive', args.interactive_batch) end
if #batch == 0 and (ahead > 0 or outrunning) then
  redis.pcall('SADD', key('yielding'), args.stage)
elseif #batch == 0 then
  local growing = args.agency_pause_bytes
  if not growing or held('all') <= args.store_pause_bytes then deal('backlog', args.backlog_batch, growing) end
end
if #batch == 0 then return '[]' end

-- More may be waiting, for this worker or another.
if redis.call('SCARD', key('faces', args.stage)) > #batch then ring(args.stage) end
local elsewhere = 0
for _, stage in ipairs(args.stages) do
  if stage ~= args.stage then
    elsewhere = elsewhere + (ahead > 0 and interactive_faces({stage}) or redis.call('SCARD', key('faces', stage)))
  end
end
for _, claim in ipairs(batch) do claim.crowded = elsewhere > 0 end
return cjson.encode(batch)
