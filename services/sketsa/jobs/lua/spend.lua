-- An agency's rate limit (GCRA). Gives the calls granted, and if none, the milliseconds until one is allowed.
local allowance, interval = key('allowance', args.agency), 1000000 / args.per_second
local spent = math.max(tonumber(redis.call('GET', allowance) or 0), microseconds)
local spare = args.burst * interval - (spent - microseconds) + 1
local granted = math.min(args.wanted, math.floor(spare / interval))
if granted < 1 then return {0, math.ceil((interval - spare) / 1000)} end
local due = spent + granted * interval
-- A full Redis must not stop callers from collecting and deleting their jobs.
redis.pcall('SET', allowance, string.format('%d', due), 'PX', math.ceil((due - microseconds) / 1000))
return {granted, 0}
