-- An agency's rate limit (GCRA). Gives 0, or the milliseconds until a call is allowed.
local allowance, interval = key('allowance', args.agency), 1000000 / args.per_second
local due = math.max(tonumber(redis.call('GET', allowance) or 0), microseconds) + interval
local early = due - microseconds - args.burst * interval
if early > 1 then return math.ceil(early / 1000) end
-- A full Redis must not stop callers from collecting and deleting their jobs.
redis.pcall('SET', allowance, string.format('%d', due), 'PX', math.ceil((due - microseconds) / 1000))
return 0
